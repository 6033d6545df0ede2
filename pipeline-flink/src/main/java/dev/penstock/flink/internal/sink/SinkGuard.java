package dev.penstock.flink.internal.sink;

import static java.util.Objects.requireNonNull;

import dev.penstock.flink.internal.plan.JobPlan;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink.PrecommittingStatefulSinkWriter;
import org.apache.flink.streaming.api.connector.sink2.SupportsPostCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a sink, and starts its writers and committers only once the gate has admitted the
 * job. A starting {@code KafkaSink} aborts the transactions of its restored state's job, so a rival
 * would otherwise destroy the owner's rows before the gate could refuse it. It is a proxy, since
 * Flink builds a sink's operators by the interfaces that the sink has.
 */
public final class SinkGuard implements InvocationHandler, Serializable {
  private static final long serialVersionUID = 1;

  private final JobPlan plan;
  private final String name;
  private final Sink<?> sink;

  private SinkGuard(JobPlan plan, String name, Sink<?> sink) {
    this.plan = plan;
    this.name = name;
    this.sink = sink;
  }

  /**
   * Guards a sink that has a committer.
   *
   * @param name under which its commits are reported to the gate
   */
  @SuppressWarnings("unchecked") // The proxy has all interfaces of the sink.
  public static <T> Sink<T> around(JobPlan plan, String name, Sink<T> sink) {
    Set<Class<?>> interfaces = new LinkedHashSet<>(List.of(SupportsPostCommitTopology.class));
    for (Class<?> type = sink.getClass(); type != null; type = type.getSuperclass()) {
      interfaces.addAll(List.of(type.getInterfaces()));
    }
    return (Sink<T>)
        Proxy.newProxyInstance(
            sink.getClass().getClassLoader(),
            interfaces.toArray(Class<?>[]::new),
            new SinkGuard(plan, name, sink));
  }

  @Override
  @SuppressWarnings("unchecked") // Flink passes each method what its own interface declares.
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    switch (method.getName()) {
      case "createWriter", "restoreWriter" -> {
        try (JobAdmission admission = new JobAdmission(plan)) {
          admission.awaitStart();
        }
        if (sink instanceof KafkaSink) {
          return new FenceableWriter<>(
              (PrecommittingStatefulSinkWriter<Object, KafkaWriterState, KafkaCommittable>)
                  requireNonNull(call(method, arguments)));
        }
      }
      case "createCommitter" -> {
        JobAdmission admission = new JobAdmission(plan);
        try (admission) {
          admission.awaitStart();
        }
        Object committer = requireNonNull(call(method, arguments));
        if (!(sink instanceof KafkaSink)) {
          return new FencedCommitter<>(admission, (Committer<?>) committer);
        }
        KafkaCommitCheck check =
            new KafkaCommitCheck(plan, (Committer<KafkaCommittable>) committer);
        // Rows are sent before their step is decided, so a takeover finds their transactions and
        // aborts them. Letters may be sent later.
        return name.equals(BuiltSinks.LETTERS) ? new FencedCommitter<>(admission, check) : check;
      }
      case "addPostCommitTopology" -> {
        CommitReceipt.addTo((DataStream<Object>) arguments[0], name);
        if (!(sink instanceof SupportsPostCommitTopology)) {
          return null;
        }
      }
      default -> {}
    }
    return call(method, arguments);
  }

  private @Nullable Object call(Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(sink, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
