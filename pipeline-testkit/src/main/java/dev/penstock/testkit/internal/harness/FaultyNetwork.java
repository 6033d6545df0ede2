package dev.penstock.testkit.internal.harness;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.EffectLedger;
import dev.penstock.runtime.internal.protocol.EventOutbox;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.store.ControlPlane;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A proxy between a worker and the real store that can lose, delay or alter the worker's calls. */
public final class FaultyNetwork {
  /** Decides what becomes of one command. */
  public interface CommandFate {
    @Nullable Object decide(String command, Object[] arguments, CommandSender send);
  }

  /** Passes the command on, and returns the store's reply. */
  public interface CommandSender {
    @Nullable Object send();
  }

  private FaultyNetwork() {}

  public static ControlPlane to(ControlPlane real, CommandFate fate) {
    return wrap(
        RuntimeStore.class,
        RuntimeStore.of(real),
        (part, none, send) -> {
          Object reply = send.send();
          if (reply instanceof AttemptStore workers) {
            return wrap(AttemptStore.class, workers, fate);
          }
          if (reply instanceof EffectLedger ledger) {
            return wrap(EffectLedger.class, ledger, fate);
          }
          if (reply instanceof PublicationStore upkeep) {
            return wrap(PublicationStore.class, upkeep, fate);
          }
          return reply instanceof EventOutbox outbox
              ? wrap(EventOutbox.class, outbox, fate)
              : reply;
        });
  }

  /** Never delivers this command. */
  static ControlPlane dropping(ControlPlane real, String lost) {
    return to(
        real,
        (command, arguments, send) -> {
          if (command.equals(lost)) {
            throw dropped();
          }
          return send.send();
        });
  }

  /** Throws "died" once the store has carried out this command. */
  static ControlPlane dyingAfter(ControlPlane real, String last) {
    return to(
        real,
        (command, arguments, send) -> {
          Object reply = send.send();
          if (command.equals(last)) {
            throw new IllegalStateException("died");
          }
          return reply;
        });
  }

  /** Loses the reply to each command that is not yet in {@code lost}, and adds it there. */
  public static ControlPlane losingFirstReplies(ControlPlane real, Set<String> lost) {
    return to(
        real,
        (command, arguments, send) -> {
          Object reply = send.send();
          if (lost.add(command)) {
            throw dropped();
          }
          return reply;
        });
  }

  public static StoreUnavailable dropped() {
    return new StoreUnavailable("Cannot use the store: the connection was reset.");
  }

  private static <T> T wrap(Class<T> type, T real, CommandFate fate) {
    InvocationHandler handler =
        (proxy, method, given) -> {
          Object[] arguments = requireNonNullElse(given, new Object[0]);
          return fate.decide(method.getName(), arguments, () -> call(real, method, arguments));
        };
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private static @Nullable Object call(Object real, Method method, Object[] arguments) {
    try {
      return method.invoke(real, arguments);
    } catch (ReflectiveOperationException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }
}
