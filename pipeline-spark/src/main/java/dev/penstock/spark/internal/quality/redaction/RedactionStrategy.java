package dev.penstock.spark.internal.quality.redaction;

import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ReturnAnswer;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkPlanner;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.window.WindowExecBase;
import scala.collection.immutable.Seq;

/**
 * Plans a query or a subquery as Spark would, and then puts a {@link RedactedExec} over each
 * aggregate and window. Those operators build expressions of their own, such as a sum's check for
 * overflow or the ends of a RANGE, which {@link RedactionRule} never sees.
 */
final class RedactionStrategy extends SparkStrategy {
  private final SparkPlanner planner;

  RedactionStrategy(SparkPlanner planner) {
    this.planner = planner;
  }

  /** With an immutable Seq as the result, the class has this method for Scala 2.12 and 2.13. */
  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    return plan instanceof ReturnAnswer root
        ? scala.collection.immutable.List$.MODULE$
            .<SparkPlan>empty()
            .$colon$colon(redact(planner.plan(root.child()).next()))
        : scala.collection.immutable.List$.MODULE$.empty();
  }

  private static SparkPlan redact(SparkPlan operator) {
    SparkPlan inner = operator.mapChildren(RedactionStrategy::redact);
    return inner instanceof BaseAggregateExec || inner instanceof WindowExecBase
        ? new RedactedExec(inner)
        : inner;
  }
}
