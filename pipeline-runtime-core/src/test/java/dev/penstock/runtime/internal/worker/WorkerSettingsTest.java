package dev.penstock.runtime.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkerSettingsTest {
  private final Map<String, String> variables = new HashMap<>();
  @TempDir Path folder;

  @BeforeEach
  void keepOutOfTheUsersHome() {
    variables.put("PIPELINE_HOME", folder.resolve("home").toString());
  }

  @Test
  void theDefaultStoreIsAFileInTheHome() {
    assertThat(settings().address().url())
        .isEqualTo("jdbc:sqlite:" + folder.resolve("home/store.db").toUri());
    assertThat(folder.resolve("home")).isDirectory();
  }

  @ParameterizedTest
  @CsvSource({"KUBERNETES_SERVICE_HOST, cluster", "CONTAINER_ID, container_e01_1_0001_01_000001"})
  void theDefaultStoreIsRefusedInACluster(String variable, String value) {
    variables.put(variable, value);

    assertThatThrownBy(settings()::openStore)
        .hasMessageStartingWith(
            "Cannot use the default store on Kubernetes or YARN: each container would get its own.");
    assertThat(folder.resolve("home")).doesNotExist();
    assertThat(settings("--pipeline.store=jdbc:shared").address().url()).isEqualTo("jdbc:shared");
  }

  @Test
  void aFlagBeatsItsVariable() {
    variables.putAll(
        Map.of(
            "PIPELINE_STORE", "jdbc:variable", "PIPELINE_ENV", "prod", "PIPELINE_GIT_SHA", "abc"));
    WorkerSettings settings =
        settings("--pipeline.store=jdbc:flag", "--pipeline.home=" + folder, "--pipeline.as=ana");

    assertThat(settings.home()).isEqualTo(folder);
    assertThat(settings.address().url()).isEqualTo("jdbc:flag");
    assertThat(settings.address().environment()).contains("prod");
    assertThat(settings.address().actor()).contains("ana");
    assertThat(settings.worker().gitSha()).contains("abc");
  }

  @Test
  void aTildeIsTheUsersHome() {
    Path byDefault = WorkerSettings.fromEnvironment(Map.of()).home();

    assertThat(byDefault).hasFileName(".pipeline");
    assertThat(WorkerSettings.fromEnvironment(Map.of("PIPELINE_HOME", "~/runs")).home())
        .isEqualTo(byDefault.resolveSibling("runs"));
  }

  @Test
  void takesThePasswordFromAFileOrAVariable() throws IOException {
    Path file = Files.writeString(folder.resolve("password"), "filed\r\n");
    variables.put("PIPELINE_STORE_PASSWORD_FILE", file.toString());
    assertThat(settings().address().password()).contains("filed");

    variables.put("PIPELINE_STORE_PASSWORD", "direct");
    assertThat(settings().address().password()).contains("direct");
    variables.put("PIPELINE_STORE", "jdbc:postgresql://127.0.0.1/store");
    assertThat(settings("--pipeline.store-password-file=" + file).address().password())
        .contains("filed");
  }

  @Test
  void passesOverBlankLinesAndRefusesAFileWithNoSecret() throws IOException {
    Path file = Files.writeString(folder.resolve("token"), "\nfiled\n");
    variables.put("PIPELINE_TOKEN_FILE", file.toString());
    assertThat(settings().address().token()).contains("filed");

    Files.writeString(file, "\n");
    assertThatThrownBy(settings()::address)
        .hasMessageStartingWith("Cannot read the token file: it is empty.");
  }

  @Test
  void doesNotEchoAPasswordGivenAsItsFilesName() {
    assertThatThrownBy(settings("--pipeline.store-password-file=CAN//ARY/")::openStore)
        .hasMessage("Cannot read the store's password file: it does not exist.");
  }

  @Test
  void namesAHomeThatCannotBeMade() throws IOException {
    Files.writeString(folder.resolve("home"), "");

    assertThatThrownBy(settings()::openStore)
        .hasMessageEndingWith("already exists. Set PIPELINE_HOME to one that you can write to.");
  }

  @Test
  void namesTheJarThatOpensStores() {
    assertThatThrownBy(settings()::openStore)
        .hasMessageContaining("Add dev.penstock:pipeline-controlplane-client");
  }

  private WorkerSettings settings(String... args) {
    return new WorkerSettings(JobArguments.parse(args, variables));
  }
}
