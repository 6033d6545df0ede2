package dev.penstock.flink.internal.job;

import dev.penstock.flink.internal.gate.GateOperator;
import dev.penstock.flink.internal.plan.ChainedType;
import dev.penstock.flink.internal.plan.GateMessage;
import dev.penstock.flink.internal.plan.JobPlan;
import dev.penstock.flink.internal.screen.ScreenOperator;
import dev.penstock.flink.internal.screen.SinkForm;
import dev.penstock.flink.internal.screen.TapOperator;
import dev.penstock.flink.internal.sink.BuiltSinks;
import dev.penstock.flink.internal.sink.OwnSinkCheck;
import dev.penstock.flink.internal.sink.SinkGuard;
import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.sink.TopicEncoder;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.worker.JobArguments;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamMap;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.api.transformations.SinkTransformation;

/**
 * Adds our operators to a job's graph. The gate comes last, once every input and output has its
 * part.
 */
public final class JobTopology {
  private final StreamExecutionEnvironment env;
  private final JobPlan plan;

  private final Map<Transformation<?>, TapOperator<?>> taps = new HashMap<>();
  private final List<DataStream<byte[][]>> reports = new ArrayList<>();

  private JobTopology(StreamExecutionEnvironment env, JobPlan plan) {
    this.env = env;
    this.plan = plan;
  }

  public static JobTopology of(
      StreamExecutionEnvironment env, String[] args, Map<String, String> environment) {
    // Each of Kafka's clients prints all its settings when it starts, and a sink starts one for
    // many a checkpoint.
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.org.apache.kafka", "warn");
    JobArguments arguments = JobArguments.parse(args, environment);
    JobPlan plan = StreamPlanner.plan(env, arguments);
    String savepoints =
        new CheckpointSettings(env, plan.spec()).savepoints(plan.facts().start().checkpoints());
    env.registerJobListener(new JobWatcher(plan, savepoints, arguments.isOn("json")));
    return new JobTopology(env, plan);
  }

  public <T> DataStream<T> read(String asset, Class<T> type) {
    InputTopic input = declared("read", asset, "inputs", plan.facts().inputs(), InputTopic::asset);
    var unused = plan.codecs().decoder(input.format(), type, input.eventTime());
    TapOperator<T> tap = new TapOperator<>(plan, asset, type);
    SingleOutputStreamOperator<T> records =
        env.fromSource(TopicSource.of(plan, input), WatermarkStrategy.noWatermarks(), asset)
            .uid("penstock-source " + input.topic())
            .transform("Tap", TypeInformation.of(type), tap)
            .uid("penstock-tap " + asset);
    taps.put(records.getTransformation(), tap);
    added(asset, records);
    return records;
  }

  public <T> DataStreamSink<?> write(String asset, DataStream<T> rows) {
    AssetLayout output = output(asset);
    if (output.isInPlace() && !output.isTopic()) {
      throw new OwnSinkCheck(output)
          .refusal("it is an Iceberg table. Call writeWith, and add an IcebergSink");
    }
    SingleOutputStreamOperator<TopicEncoder.TopicRow> screened =
        screen(
            asset,
            rows,
            output.isTopic()
                ? new SinkForm.TopicRecords(output.location())
                : new SinkForm.JsonLines(),
            new ChainedType<>(TopicEncoder.TopicRow.class));
    Sink<TopicEncoder.TopicRow> sink =
        output.isTopic()
            ? BuiltSinks.topic(plan, output.location())
            : BuiltSinks.jsonLines(folder(asset));
    DataStreamSink<?> guarded =
        screened
            .sinkTo(SinkGuard.around(plan, asset, sink))
            .name(asset)
            .uid("penstock-sink " + asset);
    if (screened.getTransformation().isParallelismConfigured()) {
      guarded.setParallelism(screened.getParallelism());
    }
    added(asset, screened);
    return guarded;
  }

  public <T> DataStreamSink<?> write(
      String asset, DataStream<T> rows, Function<DataStream<T>, DataStreamSink<?>> attach) {
    OwnSinkCheck check = new OwnSinkCheck(output(asset));
    if (check.output().isTopic()) {
      throw check.refusal(
          "it is a topic, whose KafkaSink Penstock builds itself. Leave the sink out, and put its settings in the connection's file");
    } else if (rows.getType().getTypeClass().getName().startsWith("org.apache.flink.table.data.")) {
      throw check.refusal(
          "a RowData has no names for the contract to go by. Write records or Rows, and convert them for the sink");
    }
    SingleOutputStreamOperator<T> screened =
        screen(asset, rows, new SinkForm.OwnObjects<>(), rows.getType());
    if (!(attach.apply(screened).getTransformation() instanceof SinkTransformation<?, ?> own)
        || !isFedOnlyBy(own, screened)) {
      throw check.refusal(
          "its sink must be given the screened rows and no others, through nothing but map. Do other work before you write");
    }
    check.require(own.getSink());
    DataStreamSink<?> guarded = guard(asset, own);
    added(asset, screened);
    return guarded;
  }

  public Path folder(String asset) {
    AssetLayout output =
        declared(
            "find the folder of", asset, "outputs", plan.facts().outputs(), AssetLayout::asset);
    return BuiltSinks.folder(output)
        .orElseThrow(
            () ->
                PipelineException.invalid(
                    "Cannot find the folder of %s: it is a topic or a table.".formatted(asset)));
  }

  private AssetLayout output(String asset) {
    return declared("write", asset, "outputs", plan.facts().outputs(), AssetLayout::asset);
  }

  private <A> A declared(
      String verb, String asset, String section, List<A> all, Function<A, String> name) {
    return all.stream()
        .filter(it -> name.apply(it).equals(asset))
        .findFirst()
        .orElseThrow(
            () ->
                PipelineException.invalid(
                    "Cannot %s %s: it is not among the stream's %s, which are %s. Declare it under '%3$s'."
                        .formatted(
                            verb,
                            SafeText.quote(asset),
                            section,
                            String.join(", ", all.stream().map(name).toList()))));
  }

  private <T, S> SingleOutputStreamOperator<S> screen(
      String asset, DataStream<T> rows, SinkForm<S> form, TypeInformation<S> type) {
    List<Transformation<?>> upstream = rows.getTransformation().getTransitivePredecessors();
    if (upstream.stream().noneMatch(taps::containsKey)) {
      throw PipelineException.invalid(
          "Cannot write %s: its rows come from none of the stream's inputs. Make them from FlinkStream.read."
              .formatted(asset));
    }
    for (Transformation<?> step : upstream) {
      LateRecords.allowedBy(step)
          .ifPresent(
              millis ->
                  step.getTransitivePredecessors().stream()
                      .flatMap(source -> Stream.ofNullable(taps.get(source)))
                      .forEach(tap -> tap.allowLateness(millis)));
    }
    // A KeyedStream would give the screen keyed state, which it has no use for.
    SingleOutputStreamOperator<S> screened =
        new DataStream<>(env, rows.getTransformation())
            .transform("Screen", type, new ScreenOperator<>(plan, asset, rows.getType(), form))
            .uid("penstock-screen " + asset);
    // With the same parallelism, the rows of a key stay in order.
    return rows.getTransformation().isParallelismConfigured() && rows.getParallelism() > 0
        ? screened.setParallelism(rows.getParallelism())
        : screened;
  }

  private static boolean isFedOnlyBy(SinkTransformation<?, ?> sink, DataStream<?> screened) {
    Transformation<?> step = sink.getInputStream().getTransformation();
    while (step instanceof PartitionTransformation<?>
        || (step instanceof OneInputTransformation<?, ?> one
            && !step.equals(screened.getTransformation())
            && one.getOperatorFactory() instanceof SimpleOperatorFactory<?> simple
            && simple.getOperator() instanceof StreamMap)) {
      step = step.getInputs().get(0);
    }
    return step.equals(screened.getTransformation());
  }

  /** Puts a guarded sink in the place of the job's own. */
  private <S> DataStreamSink<S> guard(String asset, SinkTransformation<S, ?> own) {
    env.getTransformations().remove(own);
    DataStreamSink<S> guarded =
        own.getInputStream()
            .sinkTo(SinkGuard.around(plan, asset, own.getSink()), own.getSinkOperatorsUidHashes())
            .name(asset)
            .uid(Objects.requireNonNullElse(own.getUid(), "penstock-sink " + asset));
    own.getSlotSharingGroup().ifPresent(guarded::slotSharingGroup);
    return own.isParallelismConfigured() ? guarded.setParallelism(own.getParallelism()) : guarded;
  }

  private void added(String asset, SingleOutputStreamOperator<?> operator) {
    boolean complete = plan.use(asset);
    reports.add(operator.getSideOutput(GateMessage.TAG));
    if (complete) {
      addGate();
    }
  }

  @SuppressWarnings("unchecked") // Of union's array.
  private void addGate() {
    new CheckpointSettings(env, plan.spec())
        .require(Optional.of(plan.facts().start().checkpoints()));
    var unused =
        reports.stream()
            .reduce((some, more) -> some.union(more))
            .orElseThrow()
            .global()
            .transform("Gate", GateMessage.TYPE, new GateOperator(plan))
            .uid("penstock-gate")
            .forceNonParallel()
            // A guard in the gate's own chain would wait for it, and so keep it from starting.
            .disableChaining()
            .sinkTo(SinkGuard.around(plan, GateOperator.LETTERS, BuiltSinks.letters(plan)))
            .name(GateOperator.LETTERS)
            .uid("penstock-letters")
            .setParallelism(1)
            .setMaxParallelism(1);
  }
}
