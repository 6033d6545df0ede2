package dev.penstock.runtime.internal.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.yaml.YamlFields;
import dev.penstock.runtime.internal.yaml.YamlParser;
import dev.penstock.runtime.internal.yaml.YamlProblems;
import dev.penstock.runtime.spi.sink.BuiltInSinks;
import dev.penstock.runtime.spi.sink.SinkCapability;
import dev.penstock.runtime.spi.sink.SinkType;
import dev.penstock.runtime.spi.sink.StagingKind;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SinkReaderTest {
  private record SampleType(
      String name,
      StagingKind staging,
      Set<SinkCapability> capabilities,
      Set<String> schemes,
      Set<String> options)
      implements SinkType {}

  private static final List<SinkType> INSTALLED =
      List.of(
          BuiltInSinks.directory(),
          BuiltInSinks.jdbc(),
          new SampleType(
              "bucket",
              StagingKind.LOCAL_FOLDER,
              Set.of(SinkCapability.KEEPS_VERSIONS),
              Set.of("s3", "gs"),
              Set.of("region", "password")),
          new SampleType(
              "google",
              StagingKind.LOCAL_FOLDER,
              Set.of(SinkCapability.KEEPS_VERSIONS),
              Set.of("gs"),
              Set.of()),
          new SampleType(
              "stream",
              StagingKind.LOCAL_FOLDER,
              Set.of(SinkCapability.APPENDS),
              Set.of(),
              Set.of()),
          new SampleType(
              "delta",
              StagingKind.SPARK_TABLE,
              Set.of(SinkCapability.REPLACES, SinkCapability.KEEPS_SNAPSHOTS),
              Set.of(),
              Set.of()));

  @Test
  void aSchemeChoosesItsSinkUnlessOneIsNamed() {
    assertThat(read("{location: 'S3://${env:BUCKET}/a'}").sinkName()).isEqualTo("bucket");
    assertThat(read("{location: 's3a://lake/a'}").sinkName()).isEqualTo("directory");
    assertThat(read("{location: 's3://lake/a', sink: directory}").sinkName())
        .isEqualTo("directory");
  }

  @Test
  void onlyACustomSinkIsDescribedInWhatIsStored() {
    assertThat(read("{table: t, connection: c, options: {staging_role: r}}"))
        .satisfies(
            jdbc -> {
              assertThat(jdbc.customSink()).isEmpty();
              assertThat(jdbc.table().orElseThrow().stagingRole()).contains("r");
            });
    assertThat(JsonCodec.write(read("{sink: delta, table: t}").customSink().orElseThrow()))
        .isEqualTo("{\"staging\":\"SPARK_TABLE\",\"snapshotInfix\":\"@\",\"options\":{}}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {location: 'gs://lake/a'} | several sinks take this location; set 'sink' to one of: bucket, google
      {options: {a: b}} | unknown option 'a'; the sink directory takes none
      {sink: bucket, options: {regoin: eu}} | unknown option 'regoin'; the sink bucket takes password, region
      {sink: bucket, options: {password: hunter2}} | 'password' holds a credential; options are stored as text, so set the sink's own variables instead
      {sink: bucket, options: {region: '${env:TOKEN}'}} | 'region' has a reference; options are stored as text, so set the sink's own variables instead
      {sink: bucket, connection: c} | 'connection' is not for the sink bucket; remove it
      {sink: stream, table: t} | the sink stream takes only the mode append; set 'mode'
      {sink: stream, table: t, mode: append, staging_role: r} | 'staging_role' is not for the sink stream; remove it
      {sink: delta, table: t, mode: merge, keys: [id]} | the sink delta takes only the mode replace; set 'mode'
      {table: t, connection: c, staging_role: r, options: {staging_role: r}} | 'staging_role' is also a key of the output; keep one
      """)
  void refuses(String output, String problem) {
    assertThatThrownBy(() -> read(output))
        .hasMessage("Cannot load test, 1 problem:\n  line 1: " + problem);
  }

  private static SinkReader read(String output) {
    YamlProblems problems = new YamlProblems("test");
    SinkReader reader =
        new SinkReader(
            YamlFields.strict(YamlParser.parse(output, problems), "an output", problems),
            INSTALLED);
    problems.throwIfAny();
    return reader;
  }
}
