package dev.penstock.cli.internal;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.Socket;

/**
 * Carries out one call of the command after another in one JVM. The calls come over a loopback
 * connection to the given port, since wrapped commands inherit standard input.
 */
public final class RepeatingMain {
  private RepeatingMain() {}

  public static void main(String[] args) {
    PrintStream out = System.out;
    try (Socket test = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(args[0]))) {
      test.setTcpNoDelay(true);
      DataInputStream calls = new DataInputStream(test.getInputStream());
      DataOutputStream statuses = new DataOutputStream(test.getOutputStream());
      while (true) {
        String line = calls.readUTF();
        int status = Main.status(line.isEmpty() ? new String[0] : line.split(" ", -1));
        System.out.flush();
        System.setOut(out);
        statuses.write(status);
      }
    } catch (IOException e) {
      // The test has closed the connection, or has died.
      System.exit(0);
    }
  }
}
