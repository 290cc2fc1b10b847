package dev.starloom.service;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
  @ParameterizedTest
  @CsvSource({
    "jdbc:postgresql://db:5432/dwh?user=etl&password=x, jdbc:postgresql://db:5432/dwh?user=etl",
    "jdbc:postgresql://db/dwh?password=x&sslpassword=y&user=etl, jdbc:postgresql://db/dwh?user=etl",
    "jdbc:postgresql://db/dwh?password=two words;x, jdbc:postgresql://db/dwh",
    "jdbc:postgresql://db:5432/dwh?user=etl@corp, jdbc:postgresql://db:5432/dwh?user=etl@corp",
    "https://ann:p@ss@registry:8081/, https://registry:8081/",
    "'https://a:x@one:1,https://a:x@two:2', 'https://one:1,https://two:2'"
  })
  void aUrlLosesItsPasswordsAndNothingElse(String url, String stripped) {
    assertThat(Secrets.strip(url)).isEqualTo(stripped);
  }

  @Test
  void aPasswordInAUrlIsMaskedAsWrittenAndAsDecoded() {
    Secrets.keepThoseIn("jdbc:postgresql://db/dwh?password=top%21secret");

    assertThat(Secrets.mask("top%21secret or top!secret")).isEqualTo("*** or ***");
  }

  @Test
  void maskingInsideAWordWouldGiveTheSecretAway() {
    Secrets.keep("quiet");

    assertThat(Secrets.mask("quietly, password quiet")).isEqualTo("quietly, password ***");
  }
}
