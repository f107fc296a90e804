# Servers and workers on a PostgreSQL database of your own. They need a secret named ncdserver, with the keys token,
# read-token and database-url.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - server.yaml
  - worker.yaml
patches:
  - path: node.yaml
    target: {kind: Deployment}
labels:
  - pairs: {app.kubernetes.io/name: ncdserver}
    includeSelectors: true
images:
  - name: ncdserver
    newTag: latest
