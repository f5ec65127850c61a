name: shop
port: 8080
features: [search, basket]
