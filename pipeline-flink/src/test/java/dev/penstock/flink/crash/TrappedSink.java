package dev.penstock.flink.crash;

import dev.penstock.flink.internal.gate.GateOperator;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collection;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.SinkTransformation;

/** Stands between Flink and a guarded sink, and shows its calls to a {@link StageTrap}. */
record TrappedSink(String stream, String name, Object sink)
    implements InvocationHandler, Serializable {
  /** Wraps each sink of a job that is complete. That of the dead letters is among them. */
  static void wrapAll(StreamExecutionEnvironment env, String stream)
      throws ReflectiveOperationException {
    Field field = SinkTransformation.class.getDeclaredField("sink");
    field.setAccessible(true);
    for (Transformation<?> step : env.getTransformations()) {
      if (step instanceof SinkTransformation<?, ?> last) {
        Class<?> type = last.getSink().getClass();
        field.set(
            last,
            Proxy.newProxyInstance(
                type.getClassLoader(),
                type.getInterfaces(),
                new TrappedSink(stream, last.getName().replace(stream + ".", ""), last.getSink())));
      }
    }
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    Object made = TrappedStores.call(sink, method, arguments);
    if (made instanceof SinkWriter && name.equals(GateOperator.LETTERS)) {
      return Proxy.newProxyInstance(
          made.getClass().getClassLoader(),
          made.getClass().getInterfaces(),
          (writer, call, given) -> {
            if (call.getName().equals("write")) {
              StageTrap.of(stream).beforeWrite(name);
            }
            return TrappedStores.call(made, call, given);
          });
    } else if (!(made instanceof Committer)) {
      return made;
    }
    int subtask = ((CommitterInitContext) arguments[0]).getTaskInfo().getIndexOfThisSubtask();
    return TrappedStores.proxy(
        Committer.class,
        (committer, call, requests) -> {
          if (call.getName().equals("commit") && !((Collection<?>) requests[0]).isEmpty()) {
            StageTrap.of(stream).beforeCommit(name, subtask);
          }
          return TrappedStores.call(made, call, requests);
        });
  }
}
