# It sets no `namespace`, which would move the Roles out of the controllers' namespaces.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - stagewatch.yaml
images:
  - name: localhost/stagewatch
    newName: localhost/stagewatch # Where you pushed the image.
