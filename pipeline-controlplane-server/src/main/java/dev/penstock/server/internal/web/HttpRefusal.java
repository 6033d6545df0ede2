package dev.penstock.server.internal.web;

import dev.penstock.controlplane.internal.calls.HttpProblem;
import dev.penstock.controlplane.internal.calls.WireCodec;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.internal.recovery.ApprovalPublisher;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.server.internal.access.AccessDeniedException;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A failure with its HTTP status. */
public final class HttpRefusal extends PipelineException {
  private static final Logger LOG = LoggerFactory.getLogger(HttpRefusal.class);

  private final int status;

  public HttpRefusal(int status, String message) {
    this(
        status,
        isTransient(status)
            ? ExitCode.RETRYABLE
            : status < 500 ? ExitCode.INVALID : ExitCode.FAILED,
        message);
  }

  private HttpRefusal(int status, ExitCode exitCode, String message) {
    super(exitCode, message);
    this.status = status;
  }

  /** Makes a change whose arguments are known to be valid, so that the store's refusal is a 409. */
  public static <T> T asConflict(Supplier<T> change) {
    try {
      return change.get();
    } catch (AccessDeniedException | HttpRefusal e) {
      throw e;
    } catch (PipelineException e) {
      if (e.exitCode() == ExitCode.INVALID || e instanceof ApprovalPublisher.ApprovalRefused) {
        throw new HttpRefusal(409, e.exitCode(), String.valueOf(e.getMessage()));
      }
      throw e;
    }
  }

  /** Passes on only our own messages, since any other may quote the request. */
  static HttpRefusal of(Throwable thrown, HttpRoute route) {
    if (thrown instanceof HttpRefusal refusal) {
      return refusal;
    }
    if (thrown instanceof PipelineException known) {
      return new HttpRefusal(status(known), known.exitCode(), String.valueOf(known.getMessage()));
    }
    LOG.error(
        "{} failed with {} at {}",
        route,
        thrown.getClass().getName(),
        Stream.of(thrown.getStackTrace()).limit(8).toList());
    if (thrown instanceof OutOfMemoryError) {
      return new HttpRefusal(503, "Cannot answer now: the server is short of memory.");
    }
    return new HttpRefusal(
        500,
        thrown instanceof IOException io
            ? "Cannot answer: " + IoErrors.describe(io) + "."
            : "Cannot answer, through a fault in Penstock. Please report it, with the server's log.");
  }

  public int status() {
    return status;
  }

  public HttpProblem problem() {
    return new HttpProblem(
        HttpStatus.forStatus(status).getMessage(),
        status,
        String.valueOf(getMessage()),
        exitCode().value());
  }

  /** Writes the refusal as problem+json. */
  public static void answer(Context http, HttpRefusal refusal) {
    if (refusal.status == 401) {
      http.header("WWW-Authenticate", "Bearer");
    }
    http.status(refusal.status)
        .contentType(HttpProblem.MEDIA_TYPE)
        .result(WireCodec.write(refusal.problem()));
  }

  /** Answers a request that matches no route. */
  public static void answerUnrouted(HttpResponseException unrouted, Context http) {
    String cause =
        unrouted.getStatus() == 405
            ? "that path takes another method"
            : "this server has no such path";
    unrouted.getDetails().values().stream()
        .filter(methods -> unrouted.getStatus() == 405)
        .findFirst()
        .ifPresent(methods -> http.header("Allow", methods));
    answer(
        http,
        new HttpRefusal(
            unrouted.getStatus(),
            "Cannot answer: %s. /api/v1/openapi.json lists its routes; a newer client may need a newer server."
                .formatted(cause)));
  }

  static boolean isTransient(int status) {
    return status == 429 || status == 503;
  }

  private static int status(PipelineException known) {
    if (known instanceof AccessDeniedException) {
      return 403;
    }
    if (known instanceof StoreUnavailable) {
      return 503;
    }
    return switch (known.exitCode()) {
      case INVALID -> 400;
      case BLOCKED, BUSY, CANCELLED, WAITING -> 409;
      case OK, FAILED, RETRYABLE -> 500;
    };
  }
}
