# An optional pool for backend=gl, at http://refshot-gpu:8152. It needs NVIDIA's device plugin.
apiVersion: apps/v1
kind: Deployment
metadata: {name: refshot-gpu}
spec:
  replicas: 1
  selector:
    matchLabels: {app: refshot, role: gpu}
  template:
    metadata:
      labels: {app: refshot, role: gpu}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # they would be taken for REFSHOT_* settings
      terminationGracePeriodSeconds: 20
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: refshotd
          image: refshot
          args: [--threads, "4"]
          envFrom: [secretRef: {name: refshot}]
          ports: [{name: http, containerPort: 8152}]
          livenessProbe: {httpGet: {path: /healthz, port: http}}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 5}
          lifecycle:
            preStop: {exec: {command: [sleep, "5"]}} # until the proxy has heard
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {memory: 6Gi, nvidia.com/gpu: 1}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: [{name: data, mountPath: /data}]
      volumes: [{name: data, emptyDir: {sizeLimit: 20Gi}}]
      tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
---
apiVersion: v1
kind: Service
metadata: {name: refshot-gpu}
spec:
  selector: {app: refshot, role: gpu}
  ports: [{name: http, port: 8152}]
