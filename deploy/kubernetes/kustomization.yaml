# kubectl create secret generic refshot --from-literal=REFSHOT_WRITE_TOKEN="$(openssl rand -hex 24)" \
#   --from-literal=REFSHOT_DATABASE=postgresql://USER:PASSWORD@HOST/DATABASE
# For S3, add REFSHOT_BLOBS and the AWS_* variables to that secret.
# kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - daemons.yaml
  - ingress.yaml
  # - gpu.yaml
images:
  - name: refshot
    newName: registry.example/refshot
