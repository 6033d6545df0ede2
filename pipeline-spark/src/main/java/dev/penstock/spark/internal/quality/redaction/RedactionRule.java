package dev.penstock.spark.internal.quality.redaction;

import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.ArrayRepeat;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateFromUnixDate;
import org.apache.spark.sql.catalyst.expressions.DateSub;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Generator;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.LeafExpression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.expressions.Unevaluable;
import org.apache.spark.sql.catalyst.expressions.UnixDate;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.objects.AssertNotNull;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/**
 * Keeps cells out of the failures of a query. Spark's own quote the cell, and what ends a task is
 * written to every log. So this last rule of the optimizer, which Spark also runs on each subquery,
 * makes each expression fail with {@link #FAILURE} instead.
 */
public final class RedactionRule extends Rule<LogicalPlan> {
  public static final String FAILURE =
      "a value cannot be computed, as when a result overflows, a cast fails or a divisor is zero; cast to a wider type or to fewer decimal places, or use try_cast or try_divide";

  /**
   * These only compare or choose values, or are not evaluated by themselves. The planner must see
   * them to plan joins, aggregates and scans. {@link RedactionStrategy} takes care of aggregates.
   */
  private static final List<Class<?>> LEFT_BARE =
      List.of(
          LeafExpression.class,
          NamedExpression.class,
          Unevaluable.class,
          AggregateFunction.class,
          Generator.class,
          LambdaFunction.class,
          BinaryComparison.class,
          And.class,
          Or.class,
          Not.class,
          IsNull.class,
          IsNotNull.class,
          In.class,
          InSet.class,
          If.class,
          CaseWhen.class,
          Coalesce.class);

  private RedactionRule() {}

  public static void install(SparkSession session) {
    // Spark would compute an expression that occurs twice outside of its TryEval.
    session.conf().set("spark.sql.subexpressionElimination.enabled", false);
    // It would also evaluate copies of join keys and filters, which no rule sees.
    session.conf().set("spark.sql.optimizer.runtime.bloomFilter.enabled", false);
    session.conf().set("spark.sql.optimizer.dynamicPartitionPruning.enabled", false);
    // And it would compute on rows that are held in the plan, before this rule has run.
    String early = "org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation";
    session.conf().set("spark.sql.optimizer.excludedRules", early);
    extend(session, "extraOptimizations", new RedactionRule());
    extend(session, "extraStrategies", new RedactionStrategy(session.sessionState().planner()));
  }

  private static void extend(SparkSession session, String list, Object extension) {
    Method setter =
        Stream.of(ExperimentalMethods.class.getMethods())
            .filter(method -> method.getName().equals(list + "_$eq"))
            .findAny()
            .orElseThrow();
    try {
      setter.invoke(session.experimental(), seqOf(extension));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan instanceof LeafNode
        ? plan
        : plan.mapChildren(this::apply).mapExpressions(RedactionRule::redact);
  }

  /** Is idempotent, since Spark repeats a rule until the plan stays the same. */
  private static Expression redact(Expression expression) {
    Expression bare = unwrap(expression);
    if (bare.foldable()) {
      return bare;
    }
    Expression inner = checked(bare).mapChildren(RedactionRule::redact);
    // Spark 4 would hand a bare subquery's result to Parquet as a filter, which logs it.
    if (inner instanceof ScalarSubquery) {
      return wrap(inner);
    }
    return LEFT_BARE.stream().anyMatch(type -> type.isInstance(inner)) ? inner : wrap(inner);
  }

  /**
   * {@code assertNotNull(try([value]))[0]}. The array tells a null value from a failure. A coalesce
   * would not do, since the time that Spark takes to compile it doubles with each level of nesting.
   */
  private static Expression wrap(Expression value) {
    Expression boxed =
        new TryEval(new ArrayRepeat(value, Literal.create(1, DataTypes.IntegerType)));
    try {
      Object asserted = AssertNotNull.class.getConstructors()[0].newInstance(boxed, seqOf(FAILURE));
      return new GetArrayItem(
          (Expression) asserted, Literal.create(0, DataTypes.IntegerType), true);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Seq is another class in Scala 2.12 than in 2.13, so what takes one is called by reflection. */
  private static Object seqOf(Object element) {
    return scala.collection.immutable.List$.MODULE$.empty().$colon$colon(element);
  }

  private static Expression unwrap(Expression expression) {
    // apply(n) gives a tree's nth node, counted from the top down through the first children.
    return expression instanceof GetArrayItem
            && expression.apply(3) instanceof ArrayRepeat box
            && wrap(box.left()).equals(expression)
        ? box.left()
        : expression;
  }

  /**
   * Computes dates as day numbers, since a date wraps around even in ANSI mode and a number fails.
   */
  private static Expression checked(Expression expression) {
    if (expression instanceof DateAdd sum) {
      return new DateFromUnixDate(new Add(new UnixDate(sum.startDate()), asInteger(sum.days())));
    }
    if (expression instanceof DateSub difference) {
      return new DateFromUnixDate(
          new Subtract(new UnixDate(difference.startDate()), asInteger(difference.days())));
    }
    return expression;
  }

  private static Expression asInteger(Expression value) {
    return new Cast(value, DataTypes.IntegerType, Option.empty());
  }
}
