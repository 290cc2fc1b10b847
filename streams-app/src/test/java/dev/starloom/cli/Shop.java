package dev.starloom.cli;

/** A small model and its first files, for tests of the service and the commands. */
public final class Shop {
  public static final String MODEL =
      """
      name: shop
      sources:
        customers: {}
        orders: {}
      dimensions:
        customer:
          key: {customer_id: string}
          attributes: {city: string}
          sources: {customers: [city]}
      facts:
        sales:
          source: orders
          key: {order_id: long}
          columns: {amount: "decimal(9,2)"}
          references: {customer: {by: [customer_id]}}
      """;

  public static final String REVENUE =
      "SELECT city, sum(amount) AS revenue FROM fact_sales JOIN dim_customer USING (customer_key) GROUP BY 1";

  private Shop() {}

  /** Writes shop.yaml, customers.csv and orders.csv, which make a revenue of 12.50 in Oslo. */
  public static Program filesFor(Program program) {
    return program
        .file("shop.yaml", MODEL)
        .file("customers.csv", "customer_id,city\nC1,Oslo\n")
        .file("orders.csv", "order_id,customer_id,amount\n1,C1,10\n2,C1,2.5\n");
  }
}
