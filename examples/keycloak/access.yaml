issuer: http://127.0.0.1:8080/realms/data
audience: http://127.0.0.1:8000/mcp
scopes: [openid]
roles:
  - { name: finance, groups: [finance] }
  - { name: everyone, groups: [staff], catalog: everyone.yaml }
