package dev.penstock.support;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/**
 * PostgreSQL's driver, which resets the session of a closed connection and uses it again. Starting
 * a server process for each connection would otherwise take most of a table test's time.
 *
 * <p>Only a URL from {@link #reusing} is treated so, and only while it names the same port. A test
 * that puts a proxy in between therefore gets connections that really close.
 */
public final class SessionReusingDriver extends Driver {
  private static final String PORT_PROPERTY = "reuseSessionsOnPort";
  private static final int MAX_IDLE = 16;
  private static final Deque<IdleSession> IDLE = new ConcurrentLinkedDeque<>();

  private record IdleSession(Map<Object, Object> login, Connection connection) {}

  /** Turns reuse on in a URL that has a port and at least one parameter. */
  public static String reusing(String url) {
    return url + "&" + PORT_PROPERTY + "=" + URI.create(url.substring("jdbc:".length())).getPort();
  }

  /** Connects as {@code DriverManager} would, which knows only the plain driver. */
  public static Connection open(String url) throws SQLException {
    return requireNonNull(new SessionReusingDriver().connect(url, new Properties()));
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties given) throws SQLException {
    Properties parsed = parseURL(url, given);
    if (parsed == null || !parsed.getProperty("PGPORT").equals(parsed.getProperty(PORT_PROPERTY))) {
      return super.connect(url, given);
    }
    Map<Object, Object> login = Map.copyOf(parsed);
    for (IdleSession idle : List.copyOf(IDLE)) {
      // The test may have had the server end the session meanwhile.
      if (idle.login().equals(login) && IDLE.remove(idle) && idle.connection().isValid(5)) {
        return lend(idle);
      }
    }
    return lend(new IdleSession(login, requireNonNull(super.connect(url, given))));
  }

  private static Connection lend(IdleSession session) {
    AtomicBoolean closed = new AtomicBoolean();
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (method.getName().equals("close")) {
            if (!closed.getAndSet(true)) {
              takeBack(session);
            }
            return null;
          }
          if (closed.get() && method.getDeclaringClass() != Object.class) {
            if (method.getName().equals("isClosed")) {
              return true;
            }
            throw new SQLException("This connection has been closed.", "08003");
          }
          try {
            return method.invoke(session.connection(), arguments);
          } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
          }
        };
    return (Connection)
        Proxy.newProxyInstance(
            SessionReusingDriver.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            handler);
  }

  private static void takeBack(IdleSession session) throws SQLException {
    Connection connection = session.connection();
    try (Statement statement = connection.createStatement()) {
      if (!connection.getAutoCommit()) {
        connection.rollback();
        connection.setAutoCommit(true);
      }
      connection.setReadOnly(false);
      statement.execute("DISCARD ALL");
    } catch (SQLException broken) {
      connection.close();
      return;
    }
    IDLE.push(session);
    IdleSession oldest = IDLE.size() > MAX_IDLE ? IDLE.pollLast() : null;
    if (oldest != null) {
      oldest.connection().close();
    }
  }
}
