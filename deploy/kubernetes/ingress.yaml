# For an ingress-nginx controller, which follows the pods as the autoscaler adds them. Requests go to
# whichever answers soonest; with many large maps, `upstream-hash-by` would keep their caches warmer.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: refshot
  annotations:
    nginx.ingress.kubernetes.io/load-balance: ewma
    nginx.ingress.kubernetes.io/proxy-body-size: 4g
    nginx.ingress.kubernetes.io/proxy-read-timeout: "600"
spec:
  ingressClassName: nginx
  rules:
    - host: refshot.example
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: refshot, port: {name: http}}}}
