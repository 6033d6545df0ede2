package dev.penstock.spark.internal.quality.redaction;

import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;

/**
 * An operator that passes on its child's rows through a {@link RedactedRdd}. It is public because
 * Spark copies operators by reflection.
 *
 * <p>Spark's sequences are those of {@code scala.collection} in Scala 2.12, and the immutable ones
 * in 2.13. The class has each method in both forms, so that one jar serves both: javac adds the
 * first form for a method that returns the second.
 */
public final class RedactedExec extends SparkPlan implements CrossScalaOperator {
  private final SparkPlan child;

  public RedactedExec(SparkPlan child) {
    this.child = child;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return new RedactedRdd(child.execute());
  }

  @Override
  public Partitioning outputPartitioning() {
    return child.outputPartitioning();
  }

  @Override
  public scala.collection.immutable.Seq<SortOrder> outputOrdering() {
    return ofChild("outputOrdering");
  }

  @Override
  public scala.collection.immutable.Seq<Attribute> output() {
    return ofChild("output");
  }

  @Override
  public scala.collection.immutable.Seq<SparkPlan> children() {
    return scala.collection.immutable.List$.MODULE$.<SparkPlan>empty().$colon$colon(child);
  }

  @Override
  public SparkPlan withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> children) {
    return new RedactedExec(children.head());
  }

  @Override
  public SparkPlan withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<SparkPlan> children) {
    return new RedactedExec(children.head());
  }

  @Override
  public int productArity() {
    return 1;
  }

  @Override
  public Object productElement(int index) {
    return child;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof RedactedExec;
  }

  /** Spark computes equal parts of a plan only once. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RedactedExec that && child.equals(that.child);
  }

  @Override
  public int hashCode() {
    return child.hashCode();
  }

  @SuppressWarnings("unchecked")
  private <T> scala.collection.immutable.Seq<T> ofChild(String method) {
    try {
      return ((Seq<T>) SparkPlan.class.getMethod(method).invoke(child)).toList();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
