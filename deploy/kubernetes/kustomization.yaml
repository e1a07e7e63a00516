# kubectl create secret generic refshot --from-literal=REFSHOT_WRITE_TOKEN="$(openssl rand -hex 24)"
# kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - keeper.yaml
  - drawers.yaml
  - ingress.yaml
  # - gpu.yaml
images:
  - name: refshot
    newName: registry.example/refshot
