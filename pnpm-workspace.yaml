packages:
  - apps/*
  - packages/*
  - e2e
  - launcher

catalog:
  fast-check: 5.0.1
  typebox: 1.4.7
  undici: 8.14.1
  yaml: 2.9.1
