id: orders
