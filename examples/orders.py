import json


class OrderBook:
    def __init__(self):
        self.orders = {}

    def add_order(self, order):
        self.orders[order.id] = order

    def f(self, order_id):
        del self.orders[order_id]

    def g(self, path):
        self.orders = json.loads(path.read_text())
