package dev.penstock.controlplane.internal.http;

import static java.util.Objects.requireNonNull;

import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Fails a reply whose body stalls, since a request's own timeout ends with the headers. */
final class StallTimeoutSubscriber<T> implements HttpResponse.BodySubscriber<T> {
  private final HttpResponse.BodySubscriber<T> target;
  private final Duration silence;
  private final CompletableFuture<T> body = new CompletableFuture<>();
  private volatile CompletableFuture<Boolean> alarm = new CompletableFuture<>();
  private volatile Flow.@Nullable Subscription subscription;

  StallTimeoutSubscriber(HttpResponse.BodySubscriber<T> target, Duration silence) {
    this.target = target;
    this.silence = silence;
    CompletionStage<T> unused = target.getBody().whenComplete(this::finish);
  }

  @Override
  public CompletionStage<T> getBody() {
    return body;
  }

  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    this.subscription = subscription;
    rearm();
    target.onSubscribe(subscription);
  }

  @Override
  public void onNext(List<ByteBuffer> buffers) {
    rearm();
    target.onNext(buffers);
  }

  @Override
  public void onError(Throwable failure) {
    target.onError(failure);
  }

  @Override
  public void onComplete() {
    target.onComplete();
  }

  private void finish(T value, @Nullable Throwable failure) {
    alarm.complete(true);
    if (failure == null) {
      body.complete(value);
    } else {
      body.completeExceptionally(failure);
    }
  }

  private void rearm() {
    alarm.complete(true);
    alarm = new CompletableFuture<Boolean>().orTimeout(silence.toMillis(), TimeUnit.MILLISECONDS);
    CompletableFuture<Boolean> unused = alarm.exceptionally(silent -> giveUp());
  }

  private boolean giveUp() {
    boolean first = body.completeExceptionally(new HttpTimeoutException("the reply stalled"));
    requireNonNull(subscription).cancel();
    return first;
  }
}
