package dev.penstock.benchmarks;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A record of the kind that a job checks. About one in a thousand breaks a rule. */
record OrderRecord(
    long id,
    @Nullable String customer,
    @Nullable String country,
    @Nullable String email,
    @Nullable String status,
    int quantity,
    double price,
    double discount,
    @Nullable LocalDate day) {
  static final Set<String> STATUSES = Set.of("open", "paid", "shipped", "returned");
  static final LocalDate FIRST_DAY = LocalDate.of(2026, 1, 1);

  private static final List<String> COUNTRIES = List.of("NO", "DE", "SG", "BR", "KE");

  static List<OrderRecord> generate(int count) {
    Random random = new Random(1);
    List<String> statuses = STATUSES.stream().sorted().toList();
    List<OrderRecord> orders = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      int customer = random.nextInt(1_000_000);
      int fault = random.nextInt(5_000);
      orders.add(
          new OrderRecord(
              i + 1,
              fault == 0 ? null : "C-" + customer,
              fault == 1 ? "n/a" : COUNTRIES.get(customer % COUNTRIES.size()),
              "user" + customer + "@example.org",
              fault == 2 ? "lost" : statuses.get(random.nextInt(statuses.size())),
              fault == 3 ? 0 : 1 + random.nextInt(20),
              fault == 4 ? Double.NaN : random.nextInt(100_000) / 100.0,
              random.nextInt(50) / 100.0,
              FIRST_DAY.plusDays(random.nextInt(365))));
    }
    return orders;
  }
}
