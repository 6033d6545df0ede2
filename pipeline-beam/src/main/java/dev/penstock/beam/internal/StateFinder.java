package dev.penstock.beam.internal;

import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.runners.TransformHierarchy;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Redistribute;
import org.apache.beam.sdk.transforms.Reshuffle;
import org.apache.beam.sdk.transforms.reflect.DoFnSignature;
import org.apache.beam.sdk.transforms.reflect.DoFnSignatures;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.WindowingStrategy;
import org.jspecify.annotations.Nullable;

/** Finds out whether a pipeline keeps anything of an unbounded input, such as an open window. */
final class StateFinder extends Pipeline.PipelineVisitor.Defaults {
  private final List<WindowLimit> limits = new ArrayList<>();
  private boolean found;

  private StateFinder() {}

  static StateFinder of(Pipeline pipeline) {
    StateFinder finder = new StateFinder();
    pipeline.traverseTopologically(finder);
    return finder;
  }

  boolean keepsState() {
    return found;
  }

  List<WindowLimit> limits() {
    return limits;
  }

  /** A shuffle is made of a grouping, but passes each element on at once. */
  @Override
  public CompositeBehavior enterCompositeTransform(TransformHierarchy.Node node) {
    PTransform<?, ?> transform = node.getTransform();
    return transform instanceof Reshuffle || transform instanceof Redistribute.RedistributeByKey
        ? CompositeBehavior.DO_NOT_ENTER_TRANSFORM
        : CompositeBehavior.ENTER_TRANSFORM;
  }

  @Override
  public void visitPrimitiveTransform(TransformHierarchy.Node node) {
    PTransform<?, ?> transform = node.getTransform();
    boolean keeps =
        transform instanceof GroupByKey
            || (transform instanceof ParDo.MultiOutput<?, ?> each && keeps(each));
    for (PCollection<?> input : node.getInputs().values()) {
      if (keeps && isUnbounded(input)) {
        found = true;
        WindowingStrategy<?, ?> windows = input.getWindowingStrategy();
        if (!(windows.getWindowFn() instanceof GlobalWindows)) {
          limits.add(
              new WindowLimit(windows.getWindowFn(), windows.getAllowedLateness().getMillis()));
        }
      }
    }
  }

  private static boolean keeps(ParDo.MultiOutput<?, ?> transform) {
    DoFnSignature signature = DoFnSignatures.signatureForDoFn(transform.getFn());
    return signature.usesState()
        || signature.usesTimers()
        || transform.getSideInputs().values().stream()
            .anyMatch(view -> isUnbounded(view.getPCollection()));
  }

  private static boolean isUnbounded(@Nullable PCollection<?> values) {
    return values != null && values.isBounded() == PCollection.IsBounded.UNBOUNDED;
  }
}
