package dev.penstock.kafka.stream;

import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;

/** Clears a test's topics off the broker that the tests share. */
public final class SharedTopics {
  private SharedTopics() {}

  public static void delete(Admin admin, String prefix)
      throws ExecutionException, InterruptedException {
    List<String> own =
        admin.listTopics().names().get().stream().filter(it -> it.startsWith(prefix)).toList();
    admin.deleteTopics(own).all().get();
  }
}
