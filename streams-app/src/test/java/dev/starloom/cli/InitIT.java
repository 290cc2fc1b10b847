package dev.starloom.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.cli.Program.Outcome;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitIT {
  @TempDir Path folder;

  private static Outcome call(String... arguments) {
    var out = new StringWriter();
    var err = new StringWriter();
    int status = Main.execute(new PrintWriter(out), new PrintWriter(err), arguments);
    return new Outcome(status, out.toString(), err.toString());
  }

  private String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text, ISO_8859_1).toString();
  }

  @Test
  void aDraftLoadsItsFilesUneditedIntoAJoinedStar() throws IOException {
    String sales =
        file(
            "sales.csv",
            "Sale No;Sold on;Plant ID;Amount\n1;03/04/2025;7;1.234,50\n2;25/06/2025;7;n/a\n");
    String plants = file("plants.csv", "PlantID,Name\n7,Fougère\n");
    String prices =
        file("prices.csv", "plant_id,valid_from,price\n7,2025-01-01,3.5\n7,2025-05-01,4\n");

    String draft = call("init", "--encoding", "ISO-8859-1", sales, plants, prices).ok();
    String model = Files.writeString(folder.resolve("model.yaml"), draft).toString();
    call("check", model).ok();
    call("load", model, "plants=" + plants, "prices=" + prices, "sales=" + sales).ok();

    String joined =
        "SELECT date_key, name, price, amount FROM fact_sales JOIN dim_plants USING (plants_key) ORDER BY sale_no";
    assertThat(call("query", model, "--format", "csv", joined).ok().lines())
        .containsExactly(
            "date_key,name,price,amount",
            "20250403,Fougère,3.50,1234.50",
            "20250625,Fougère,4.00,");
  }

  @Test
  void initTakesEitherFilesThatExistOrARequestForTheSchema() {
    assertThat(call("init", "--json-schema").ok()).contains("\"title\": \"Starloom model\"");
    assertThat(call("init").status()).isEqualTo(2);
    assertThat(call("init", folder.resolve("gone.csv").toString()))
        .isEqualTo(new Outcome(2, "", folder.resolve("gone.csv") + ": there is no such file.\n"));
  }
}
