# For an ingress-nginx controller, which follows the pods as the autoscaler adds them. Point CI's
# --server at the first host for suites whose references are files, and all else at the second.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: refshot-drawer
  annotations:
    nginx.ingress.kubernetes.io/upstream-hash-by: $http_refshot_route$arg_map
    nginx.ingress.kubernetes.io/proxy-next-upstream: error timeout non_idempotent
    nginx.ingress.kubernetes.io/proxy-body-size: 4g
    nginx.ingress.kubernetes.io/proxy-read-timeout: "600"
spec:
  ingressClassName: nginx
  rules:
    - host: draw.refshot.example
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: refshot-drawer, port: {name: http}}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: refshot-keeper
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: 4g
    nginx.ingress.kubernetes.io/proxy-read-timeout: "600"
spec:
  ingressClassName: nginx
  rules:
    - host: refshot.example
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: refshot-keeper, port: {name: http}}}}
