# From the repository's root:
#   docker build --file deploy/Dockerfile --tag rollcall .
#   docker build --file deploy/Dockerfile --tag rollcall-demo --target demo .

ARG NODE_IMAGE=node:24-bookworm-slim

FROM --platform=$BUILDPLATFORM ${NODE_IMAGE} AS package
WORKDIR /source
COPY . .
RUN mkdir /package && npm pack --pack-destination /package

FROM mambaorg/micromamba:2 AS control-plane
RUN micromamba install --yes --name base --override-channels --channel conda-forge \
      kubernetes-server=1.34 etcd

FROM ${NODE_IMAGE} AS installed
RUN --mount=from=package,source=/package,target=/package \
    npm install --global --offline --cache /tmp/npm /package/rollcall-*.tgz && rm -rf /tmp/npm
# Compose runs it as the kubeconfig's owner, whom the image does not know and so puts in group 0.
RUN install --directory --owner 1000 --group 0 --mode 770 /var/lib/rollcall
# A number, because Kubernetes cannot check that a name is not root.
USER 1000:1000
ENV NODE_ENV=production ROLLCALL_HOST=0.0.0.0
EXPOSE 7655
ENTRYPOINT ["rollcall"]

# Needs a writable /tmp.
FROM installed AS demo
COPY --from=control-plane /opt/conda/bin/etcd /opt/conda/bin/kube-apiserver \
     /opt/conda/bin/kube-controller-manager /opt/control-plane/
ENV KUBEBUILDER_ASSETS=/opt/control-plane
CMD ["demo", "--allow-unauthenticated"]

# Writes only its history.
FROM installed AS server
ENV ROLLCALL_DATA_DIR=/var/lib/rollcall
VOLUME /var/lib/rollcall
CMD ["serve"]
