UPDATE products SET price = 4.90 WHERE sku = 1;
INSERT INTO sales (sale_id, sku, quantity) VALUES (3, 1, 1);
DELETE FROM sales WHERE sale_id = 2;
