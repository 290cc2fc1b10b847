CREATE TABLE products (sku int PRIMARY KEY, name text NOT NULL, price numeric(6,2) NOT NULL);
CREATE TABLE sales (
  sale_id int PRIMARY KEY,
  sku int NOT NULL,
  quantity int NOT NULL,
  sold_at timestamptz NOT NULL DEFAULT now()
);
INSERT INTO products VALUES (1, 'Rye loaf', 4.50), (2, 'Bun', 1.20);
INSERT INTO sales (sale_id, sku, quantity) VALUES (1, 1, 2), (2, 2, 6);
