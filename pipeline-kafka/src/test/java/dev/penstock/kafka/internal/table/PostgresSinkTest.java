package dev.penstock.kafka.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.penstock.kafka.internal.codec.BadRecordException;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.kafka.internal.letter.LetterSource;
import dev.penstock.kafka.internal.sink.EncodedRow;
import dev.penstock.kafka.internal.sink.OutputEncoder;
import dev.penstock.kafka.internal.sink.RefusedRowsException;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.stream.StreamSession;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.store.RunRecord;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The sink by itself, driven by a job that needs no broker. */
class PostgresSinkTest extends TableStreamTestBase {
  private static final String APPEND =
      "{asset: cases, table: cases, connection: warehouse, mode: append}";
  private static final String MERGE =
      "{asset: cases, table: cases, connection: warehouse, mode: merge, keys: [id]%s}";

  record Case(@Nullable Object id, @Nullable String note) {}

  record Versioned(int id, String note, int version) {}

  @SuppressWarnings("ArrayRecordComponent")
  record Typed(
      int caseId,
      BigDecimal amount,
      double ratio,
      Instant seenAt,
      LocalDate day,
      byte[] raw,
      List<String> tags,
      Map<String, Integer> extra,
      String document,
      Optional<String> note,
      DayOfWeek kind) {}

  private interface SinkScript {
    void run(ScriptedSink sink) throws IOException;
  }

  private record ScriptedSink(StreamSession session, PostgresSink sink) {
    ScriptedSink recovered() throws IOException {
      session.recover(sink);
      sink.verify();
      return this;
    }

    /** Each row is that of an input record of its own. */
    List<EncodedRow> rows(Object... rows) {
      OutputEncoder encoder = sink.encoder("cases");
      List<EncodedRow> encoded =
          Stream.of(rows)
              .map(
                  row ->
                      row instanceof List<?> key
                          ? encoder.delete(List.copyOf(key))
                          : encoder.write(row))
              .toList();
      encoded.forEach(EncodedRow::beginsRecord);
      return encoded;
    }

    DecidedStep decide() {
      Map<String, StepSubmission.StepOutput> outputs = new HashMap<>();
      session
          .claim()
          .spec()
          .outputs()
          .forEach(output -> outputs.put(output.asset(), StepSubmission.StepOutput.NONE));
      return session.decide(
          new StepSubmission(
              session.state().nextStep(),
              UniqueIds.next(),
              false,
              StreamPosition.NONE,
              Optional.empty(),
              1,
              0,
              outputs,
              Map.of(),
              ""));
    }

    void commit(List<EncodedRow> rows, DeadLetterRecord... letters) {
      DecidedStep step = decide();
      sink.commit(step, session.storeId(), rows, List.of(letters), () -> {});
      session.confirm(step, Map.of());
    }

    Map<Integer, String> refusals(List<EncodedRow> rows) throws IOException {
      RefusedRowsException refused =
          catchThrowableOfType(RefusedRowsException.class, () -> commit(rows));
      recovered();
      return refused.reasons();
    }
  }

  @Test
  void valuesArriveAsTheirColumnsTypes() {
    execute(
        "CREATE TABLE cases (number int GENERATED ALWAYS AS IDENTITY, case_id int, amount numeric, ratio float8, seen_at timestamptz, day date, raw bytea, tags text[], extra jsonb, document jsonb, note text, kind text, origin text DEFAULT 'here')");

    run(
        APPEND,
        sink ->
            sink.commit(
                sink.rows(
                    new Typed(
                        7,
                        new BigDecimal("1.50"),
                        Double.NaN,
                        Instant.ofEpochSecond(60, 1000),
                        LocalDate.EPOCH,
                        new byte[] {1, -1},
                        List.of("a'\"", "é"),
                        Map.of("n", 1),
                        "{\"m\": 2}",
                        Optional.of("?;--"),
                        DayOfWeek.MONDAY),
                    Map.of("caseId", 8.0, "origin", "there"))));

    assertThat(
            query(
                "SELECT concat_ws('|', number, case_id, amount, ratio, extract(epoch FROM seen_at), day, raw, tags[1], tags[2], extra, document -> 'm', note, kind, origin) FROM cases ORDER BY number"))
        .containsExactly(
            "1|7|1.50|NaN|60.000001|1970-01-01|\\x01ff|a'\"|é|{\"n\": 1}|2|?;--|MONDAY|here",
            "2|8|there");
  }

  @Test
  void eachRowThatTheTableRefusesIsNamedWithoutItsValue() {
    execute(
        """
        CREATE TABLE cases (id int PRIMARY KEY CHECK (id <> 13), note varchar(6) NOT NULL);
        CREATE FUNCTION veto() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'no %', NEW.note; END $$;
        CREATE TRIGGER veto BEFORE INSERT ON cases FOR EACH ROW WHEN (NEW.id = 99) EXECUTE FUNCTION veto()""");

    run(
        APPEND,
        sink -> {
          Map<Integer, String> reasons =
              sink.refusals(
                  sink.rows(
                      new Case(1, "ok"),
                      new Case(1, "secret"),
                      new Case(2, "secret!"),
                      new Case("secret", "a"),
                      new Case(3, null),
                      new Case(13, "secret"),
                      new Case(4, "ok"),
                      new Case(5, "a\0"),
                      new Case(6, "\ud800"),
                      new Case(99, "secret"),
                      new Case(1L << 40, "a")));

          assertThat(reasons)
              .containsOnlyKeys(1, 2, 3, 4, 5, 7, 8, 9, 10)
              .containsEntry(
                  1,
                  "PostgreSQL refuses a row of cases, since the constraint \"cases_pkey\" allows no repeated key (SQLSTATE 23505)");
          assertThat(reasons.toString()).doesNotContain("secret");
          assertThat(query("SELECT id FROM cases")).isEmpty();
        });
  }

  @Test
  void theRowsOfOneRecordAreTakenOrRefusedTogether() {
    execute(
        "CREATE TABLE cases (id int PRIMARY KEY, note text); CREATE TABLE notes (id int REFERENCES cases DEFERRABLE INITIALLY DEFERRED, note text)");

    run(
        APPEND + ", {asset: notes, table: notes, connection: warehouse, mode: append}",
        sink -> {
          List<EncodedRow> rows = new ArrayList<>();
          for (int[] ids : new int[][] {{1, 1}, {9, 2}, {2, 2}}) {
            rows.add(sink.sink().encoder("notes").write(new Case(ids[0], "child")));
            rows.get(rows.size() - 1).beginsRecord();
            rows.add(sink.sink().encoder("cases").write(new Case(ids[1], "parent")));
          }
          assertThat(sink.refusals(rows)).containsOnlyKeys(2);
        });
  }

  @Test
  void aMergeAppliesChangesInTheirOrderAndKeepsColumnsThatARowLacks() {
    execute(
        "CREATE TABLE cases (id int PRIMARY KEY, note text, mark text); INSERT INTO cases VALUES (1, 'old', 'kept'), (2, 'old', 'gone'), (3, 'old', 'gone')");

    run(
        MERGE.formatted(""),
        sink ->
            sink.commit(
                sink.rows(
                    new Case(1, "a"),
                    new Case(1, "b"),
                    List.of(2),
                    new Case(2, "again"),
                    new Case(4, "brief"),
                    List.of(3),
                    List.of(4),
                    new Case(5, "new"),
                    Map.of("id", 5, "mark", "set"))));

    assertThat(query("SELECT concat_ws(',', id, note, mark) FROM cases ORDER BY id"))
        .containsExactly("1,b,kept", "2,again", "5,new,set");
  }

  @Test
  void withAVersionColumnALateChangeUndoesNoNewerOne() {
    execute("CREATE TABLE cases (id int PRIMARY KEY, note text, version int)");

    run(
        MERGE.formatted(", version_column: version"),
        sink -> {
          sink.commit(
              sink.rows(
                  new Versioned(1, "new", 5),
                  new Versioned(1, "old", 4),
                  new Versioned(2, "a", 1),
                  List.of(2, 7),
                  List.of(3, 2)));
          sink.commit(
              sink.rows(
                  new Versioned(1, "older", 3),
                  List.of(1, 2),
                  new Versioned(2, "late", 6),
                  new Versioned(3, "back", 3)));
        });

    assertThat(query("SELECT concat_ws(',', id, note) FROM cases ORDER BY id"))
        .containsExactly("1,new", "3,back");
  }

  @Test
  void aClassThatDoesNotFitFailsTheJobAndAMapThatDoesNotIsABadRecord() {
    execute("CREATE TABLE cases (id int PRIMARY KEY, note text)");

    run(
        MERGE.formatted(""),
        sink -> {
          assertThatThrownBy(() -> sink.rows(new Versioned(1, "", 1)))
              .isInstanceOf(PipelineException.class)
              .hasMessageContaining("its property version matches no column of cases");
          assertThatThrownBy(() -> sink.rows(Map.of("id", 1, "secret", 2)))
              .isInstanceOf(BadRecordException.class)
              .hasMessageNotContaining("secret");
          assertThatThrownBy(() -> sink.rows(new Case(null, "")))
              .isInstanceOf(BadRecordException.class)
              .hasMessage("its id is null, and the merge goes by that");
          assertThatThrownBy(() -> sink.rows(List.of(1, 2)))
              .hasMessageContaining("a deletion takes the values of id");
        });
  }

  @Test
  void aJobThatFreezesBeforeOrInItsTransactionCannotCommitAfterAFence() {
    execute("CREATE TABLE cases (id int, note text)");

    run(
        APPEND,
        frozen -> {
          StreamSession session = frozen.session();
          try (PostgresSink successor = new PostgresSink(session)) {
            DecidedStep before = frozen.decide();
            session.recover(successor);
            assertThatThrownBy(
                    () ->
                        frozen
                            .sink()
                            .commit(
                                before,
                                session.storeId(),
                                frozen.rows(new Case(1, "")),
                                List.of(letter(1)),
                                () -> {}))
                .isInstanceOfSatisfying(
                    JobFailure.class,
                    e -> assertThat(e.failureClass()).isEqualTo(FailureClass.CONFLICT));

            DecidedStep inside = frozen.recovered().decide();
            assertThatThrownBy(
                    () ->
                        frozen
                            .sink()
                            .commit(
                                inside,
                                session.storeId(),
                                frozen.rows(new Case(2, "")),
                                List.of(letter(2)),
                                () -> successor.fence(session.storeId(), session.state())))
                .isInstanceOfSatisfying(
                    JobFailure.class, e -> assertThat(e.failureClass().isRetryable()).isTrue());

            DecidedStep unconfirmed = frozen.recovered().decide();
            frozen
                .sink()
                .commit(
                    unconfirmed,
                    session.storeId(),
                    frozen.rows(new Case(3, "")),
                    List.of(letter(3)),
                    () -> {});
            assertThat(session.recover(successor).head()).contains(unconfirmed);
          }
        });

    assertThat(query("SELECT id FROM cases")).containsExactly("3");
    assertThat(query("SELECT record_offset FROM pipeline_letters_" + name)).containsExactly("3");
  }

  @Test
  void aTableThatIsMadeAnewStopsTheStream() {
    execute("CREATE TABLE cases (id int, note text)");

    RunRecord run =
        launch(
            stream(APPEND),
            job(
                sink -> {
                  sink.commit(sink.rows(new Case(1, "")));
                  execute("DROP TABLE cases; CREATE TABLE cases (id int, note text)");
                  assertThatThrownBy(() -> sink.commit(sink.rows(new Case(2, ""))))
                      .hasMessageContaining("marker is not that of the step before");
                  sink.recovered();
                }));

    assertThat(run.failure().orElseThrow().message()).contains("its sink shows no step at all");
  }

  @Test
  void lettersAreReadBackWholeAndOnceAlsoAfterOldOnesWereDeleted() {
    execute("CREATE TABLE cases (id int, note text)");

    run(
        APPEND,
        sink -> {
          sink.commit(
              List.of(),
              IntStream.range(0, 250)
                  .mapToObj(PostgresSinkTest::letter)
                  .toArray(DeadLetterRecord[]::new));
          try (LetterSource source =
              new TableLetterSource(
                  name, sink.session().claim().launched().layouts(), sink.session().plugins())) {
            List<DeadLetterRecord> read = new ArrayList<>();
            StreamPosition end = source.end();
            StreamPosition some = source.read(StreamPosition.NONE, end, 100, read::add);
            assertThat(read).hasSize(100);
            assertThat(source.read(some, end, 1_000, read::add)).isEqualTo(end);

            execute("DELETE FROM pipeline_letters_" + name);
            sink.commit(List.of(), letter(250));
            source.read(end, source.end(), 1_000, read::add);

            assertThat(read)
                .extracting(it -> it.origin().offset())
                .isEqualTo(LongStream.rangeClosed(0, 250).boxed().toList());
            assertThat(read.get(7))
                .usingRecursiveComparison()
                .ignoringFields("detail", "headers")
                .isEqualTo(letter(7));
            assertThat(read.get(7).headers()).isEqualTo(letter(7).headers());
          }
        });
  }

  private static DeadLetterRecord letter(int offset) {
    return new DeadLetterRecord(
        "raw",
        new DeadLetterRecord.RecordOrigin("raw", "id", 0, offset),
        5,
        null,
        new byte[] {0, -1},
        List.of(
            new RecordHeader("trace\0é", "x".getBytes(UTF_8)),
            new RecordHeader("empty", (byte[]) null)),
        "it is not valid JSON",
        "at \0",
        1,
        false);
  }

  private void run(String outputs, SinkScript script) {
    assertThat(launch(stream(outputs), job(script)).failure()).isEmpty();
  }

  private static Job job(SinkScript script) {
    return run -> {
      StreamSession session = RunServices.of(run).stream();
      try (PostgresSink sink = new PostgresSink(session)) {
        script.run(new ScriptedSink(session, sink).recovered());
      }
    };
  }
}
