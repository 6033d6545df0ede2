package dev.penstock.beam.internal;

import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.runners.TransformHierarchy;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Redistribute;
import org.apache.beam.sdk.transforms.Reshuffle;
import org.apache.beam.sdk.transforms.reflect.DoFnSignature;
import org.apache.beam.sdk.transforms.reflect.DoFnSignatures;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/** Finds out whether a pipeline keeps anything of an unbounded input, such as an open window. */
final class StateFinder extends Pipeline.PipelineVisitor.Defaults {
  private boolean found;

  private StateFinder() {}

  static boolean findsAny(Pipeline pipeline) {
    StateFinder finder = new StateFinder();
    pipeline.traverseTopologically(finder);
    return finder.found;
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
    found |= keeps && node.getInputs().values().stream().anyMatch(StateFinder::isUnbounded);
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
