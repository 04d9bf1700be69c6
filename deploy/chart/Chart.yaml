apiVersion: v2
name: rollcall
description: A live dashboard for Kubernetes node fleets on Azure
type: application
version: 0.1.0
appVersion: 0.1.0
