package dev.penstock.spark.internal.quality.redaction;

import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.SparkPlan;

/** The method by which Spark replaces an operator's children, as Scala 2.12 and 2.13 name it. */
interface CrossScalaOperator {
  TreeNode<SparkPlan> withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> children);

  TreeNode<SparkPlan> withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<SparkPlan> children);
}
