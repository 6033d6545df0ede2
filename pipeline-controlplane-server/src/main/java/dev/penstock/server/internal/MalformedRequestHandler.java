package dev.penstock.server.internal;

import dev.penstock.controlplane.internal.calls.HttpProblem;
import dev.penstock.controlplane.internal.calls.WireCodec;
import dev.penstock.server.internal.web.HttpRefusal;
import java.nio.ByteBuffer;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;

/** Answers the requests that Jetty refuses before routing, without quoting any part of them. */
final class MalformedRequestHandler extends ErrorHandler {
  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    HttpRefusal refusal =
        new HttpRefusal(
            response.getStatus(),
            "Cannot read that request: its address or its headers are malformed, or longer than 8 KiB.");
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, HttpProblem.MEDIA_TYPE);
    response.write(true, ByteBuffer.wrap(WireCodec.write(refusal.problem())), callback);
    return true;
  }
}
