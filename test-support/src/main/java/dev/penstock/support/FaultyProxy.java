package dev.penstock.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A TCP proxy on loopback that breaks a connection at a chosen request. Its threads are daemons.
 */
public final class FaultyProxy implements AutoCloseable {
  private record ArmedFault(String marker, boolean delivered) {}

  private final int targetPort;
  private final ServerSocket listener;
  private final Queue<ArmedFault> faults = new ConcurrentLinkedQueue<>();
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

  /** Forwards to a port on loopback. */
  public FaultyProxy(int targetPort) {
    this.targetPort = targetPort;
    try {
      listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    start(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  /**
   * Delivers the next request that holds this text, and breaks the connection in place of passing
   * on the reply. Each fault happens once, in the order given.
   */
  public void dropReplyTo(String marker) {
    faults.add(new ArmedFault(marker, true));
  }

  /** Breaks the connection in place of delivering the next request that holds this text. */
  public void dropRequest(String marker) {
    faults.add(new ArmedFault(marker, false));
  }

  /** Whether every fault that was asked for has happened. */
  public boolean isSpent() {
    return faults.isEmpty();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  private void accept() throws IOException {
    while (!listener.isClosed()) {
      Socket client = listener.accept();
      start(() -> serve(client));
    }
  }

  private void serve(Socket client) throws IOException {
    sockets.add(client);
    try (client;
        Socket server = new Socket(InetAddress.getLoopbackAddress(), targetPort)) {
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      AtomicBoolean dropReply = new AtomicBoolean();
      start(() -> passReplies(server, client, dropReply));
      byte[] buffer = new byte[65_536];
      for (int count; (count = client.getInputStream().read(buffer)) > 0; ) {
        Optional<ArmedFault> fault = take(new String(buffer, 0, count, ISO_8859_1));
        if (fault.isPresent()) {
          if (!fault.get().delivered()) {
            return;
          }
          dropReply.set(true);
        }
        server.getOutputStream().write(buffer, 0, count);
      }
    } finally {
      sockets.remove(client);
    }
  }

  private static void passReplies(Socket server, Socket client, AtomicBoolean dropReply)
      throws IOException {
    try (client) {
      byte[] buffer = new byte[65_536];
      for (int count; (count = server.getInputStream().read(buffer)) > 0 && !dropReply.get(); ) {
        client.getOutputStream().write(buffer, 0, count);
      }
    }
  }

  private synchronized Optional<ArmedFault> take(String request) {
    ArmedFault next = faults.peek();
    return next != null && request.contains(next.marker())
        ? Optional.of(faults.remove())
        : Optional.empty();
  }

  private static void start(StreamPump pump) {
    Thread thread =
        new Thread(
            () -> {
              try {
                pump.run();
              } catch (IOException e) {
                // A closed socket is how every pump ends.
              }
            },
            "faulty-proxy");
    thread.setDaemon(true);
    thread.start();
  }

  private interface StreamPump {
    void run() throws IOException;
  }
}
