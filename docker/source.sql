CREATE TABLE customers (customer_id text PRIMARY KEY, name text, city text);

CREATE TABLE orders (
  order_id bigint PRIMARY KEY,
  customer_id text,
  ordered_at timestamptz NOT NULL DEFAULT now(),
  amount numeric(12, 2)
);

INSERT INTO customers VALUES ('C1', 'Fjord Bikes', 'Oslo'), ('C2', 'Rhone Cycles', 'Lyon');

-- C3 is not a customer yet, so its order gets an inferred member.
INSERT INTO orders VALUES
  (1, 'C1', '2025-01-10 09:00Z', 120.00),
  (2, 'C2', '2025-02-03 14:30Z', 80.50),
  (3, 'C3', '2025-02-17 11:15Z', 42.00);
