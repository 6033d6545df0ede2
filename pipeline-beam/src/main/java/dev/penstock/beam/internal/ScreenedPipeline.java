package dev.penstock.beam.internal;

import dev.penstock.beam.BeamStream;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.recording.InputDecoder;
import dev.penstock.kafka.internal.recording.WorkerPlan;
import dev.penstock.kafka.internal.recording.WorkerScreen;
import dev.penstock.runtime.PipelineException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.PDone;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TupleTagList;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.apache.beam.sdk.values.WindowingStrategy;

/** Adds the transforms that read inputs and screen outputs to a job's pipeline. */
final class ScreenedPipeline implements BeamStream {
  private final Pipeline pipeline;
  private final WorkerPlan plan;
  private final KafkaConnection connection;
  private final List<DecodeFn<?>> decoders = new ArrayList<>();
  private final Set<String> read = new HashSet<>();
  private final Set<String> written = new HashSet<>();

  /** The watermarks that the sources have got, and an empty collection behind each output. */
  private final List<PCollection<KV<Long, Long>>> watermarks = new ArrayList<>();

  ScreenedPipeline(Pipeline pipeline, WorkerPlan plan, KafkaConnection connection) {
    this.pipeline = pipeline;
    this.plan = plan;
    this.connection = connection;
    pipeline
        .getCoderRegistry()
        .registerCoderProvider(JsonCoder.forRecords(plan.spec().timeline().zone()));
  }

  @Override
  public Pipeline pipeline() {
    return pipeline;
  }

  @Override
  public <T> PTransform<PBegin, PCollection<T>> read(String asset, Class<T> type) {
    // A class that cannot be decoded is refused now, and not on a worker.
    InputDecoder<T> unused = new InputDecoder<>(plan, connection, asset, type);
    return new ReadInput<>(this, asset, type);
  }

  @Override
  public <T> PTransform<PCollection<T>, PDone> write(String asset) {
    // An output that cannot be encoded is refused now, and not on a worker.
    WorkerScreen unused = new WorkerScreen(plan, connection, asset);
    return new WriteOutput<>(this, asset);
  }

  /** Adds the transform that reports each watermark once it has passed all outputs. */
  void finish(List<WindowLimit> found) {
    decoders.forEach(decoder -> decoder.limitTo(found));
    plan.requireAllUsed(read, written);
    PCollectionList.of(watermarks)
        .apply("Penstock outputs", Flatten.pCollections())
        .apply("Penstock watermarks", ParDo.of(new PassedWatermarkFn(plan, connection)));
  }

  private void await(PCollection<KV<Long, Long>> marks) {
    watermarks.add(
        marks
            .setCoder(KvCoder.of(VarLongCoder.of(), VarLongCoder.of()))
            .setWindowingStrategyInternal(WindowingStrategy.globalDefault()));
  }

  private static final class ReadInput<T> extends PTransform<PBegin, PCollection<T>> {
    private static final long serialVersionUID = 1;

    private final transient ScreenedPipeline stream;
    private final String asset;
    private final Class<T> type;

    private ReadInput(ScreenedPipeline stream, String asset, Class<T> type) {
      super("Read " + asset);
      this.stream = stream;
      this.asset = asset;
      this.type = type;
    }

    @Override
    public PCollection<T> expand(PBegin begin) {
      if (!stream.read.add(asset)) {
        throw PipelineException.invalid(
            "Cannot read %s twice. Use the PCollection of the first call in both places."
                .formatted(asset));
      }
      WorkerPlan plan = stream.plan;
      TupleTag<T> rows = new TupleTag<>("rows");
      DecodeFn<T> decoder = new DecodeFn<>(plan, stream.connection, asset, type);
      stream.decoders.add(decoder);
      PCollectionTuple decoded =
          begin
              .apply("Fetch", Read.from(new SplitSource(plan.input(asset).topic(), 0, 1)))
              .apply(
                  "Decode",
                  ParDo.of(decoder).withOutputTags(rows, TupleTagList.of(DecodeFn.WATERMARKS)));
      stream.await(decoded.get(DecodeFn.WATERMARKS));
      return decoded
          .get(rows)
          .setTypeDescriptor(TypeDescriptor.of(type))
          .setCoder(new JsonCoder<>(type, plan.spec().timeline().zone()));
    }
  }

  private static final class WriteOutput<T> extends PTransform<PCollection<T>, PDone> {
    private static final long serialVersionUID = 1;

    private final transient ScreenedPipeline stream;
    private final String asset;

    private WriteOutput(ScreenedPipeline stream, String asset) {
      super("Write " + asset);
      this.stream = stream;
      this.asset = asset;
    }

    @Override
    public PDone expand(PCollection<T> rows) {
      stream.written.add(asset);
      stream.await(
          rows.apply("Screen", ParDo.of(new ScreenFn<T>(stream.plan, stream.connection, asset)))
              .setCoder(KvCoder.of(VarLongCoder.of(), VarLongCoder.of()))
              .apply("Unwindow", Window.into(new GlobalWindows())));
      return PDone.in(rows.getPipeline());
    }
  }
}
