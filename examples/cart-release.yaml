# A release of the shop demo's `cart`, with a far larger CPU request.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cart
  namespace: shop
spec:
  selector:
    matchLabels: {app: cart}
  template:
    metadata:
      labels: {app: cart}
    spec:
      containers:
        - name: cart
          image: registry.example.com/cart:2.0
          resources:
            requests: {cpu: 6, memory: 512Mi}
