package dev.penstock.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Plain HTTP with cookies. It follows no redirect. */
final class ConsoleVisitor {
  static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  static final String[] OWN_SITE = {"Sec-Fetch-Site", "same-origin"};

  final Map<String, String> cookies = new HashMap<>();
  private final URI url;

  /** An answer, which may be a page. */
  record Reply(int status, HttpHeaders headers, String html) {
    String location() {
      assertThat(status).as("%s", html).isEqualTo(303);
      return headers.firstValue("Location").orElseThrow();
    }

    /** What a person would read, on one line. */
    String text() {
      return plain(html.replaceFirst("(?s).*?</head>", ""));
    }

    /** The text of one card; empty if the page has none of that id. */
    String section(String id) {
      return plain(
          String.join("", all("(?s)<section class=\"card\" id=\"" + id + "\">(.*?)</section>")));
    }

    /** The address of the next page. */
    String next() {
      return all("rel=\"next\" href=\"([^\"#]*)").get(0).replace("&amp;", "&");
    }

    /** The first group of each match. */
    List<String> all(String pattern) {
      return Pattern.compile(pattern).matcher(html).results().map(found -> found.group(1)).toList();
    }

    private static String plain(String markup) {
      return markup
          .replaceAll("</?(a|b|code)( [^>]*)?>", "")
          .replaceAll("<[^>]*>", " ")
          .replaceAll("\\s+", " ")
          .replace("&lt;", "<")
          .replace("&gt;", ">")
          .replace("&amp;", "&")
          .strip();
    }
  }

  ConsoleVisitor(URI url) {
    this.url = url;
  }

  Reply get(String path) {
    return send(HttpRequest.newBuilder(url.resolve(path)));
  }

  /** Asserts that there is such a page. */
  Reply open(String path) {
    Reply reply = get(path);
    assertThat(reply.status()).as("%s: %s", path, reply.text()).isEqualTo(200);
    assertThat(reply.html().strip()).endsWith("</html>");
    return reply;
  }

  String proofOn(String path) {
    return open(path).all("name=\"csrf\" value=\"(\\w+)\"").get(0);
  }

  Reply signIn(String form, String token) {
    return post(form, Map.of("csrf", proofOn(form), "token", token), OWN_SITE);
  }

  /** Sends a form as the console's own page would. */
  Reply submit(String path, String reason) {
    return submit(path, Map.of("reason", reason));
  }

  Reply submit(String path, Map<String, String> fields) {
    Map<String, String> form = new HashMap<>(fields);
    form.put("csrf", proofOn("/search"));
    return post(path, form, OWN_SITE);
  }

  Reply post(String path, Map<String, String> fields, String... headers) {
    return post(
        path,
        fields.entrySet().stream()
            .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
            .collect(joining("&")),
        headers);
  }

  Reply post(String path, String body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(url.resolve(path))
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(HttpRequest.BodyPublishers.ofString(body));
    return send(headers.length == 0 ? request : request.headers(headers));
  }

  private Reply send(HttpRequest.Builder request) {
    if (!cookies.isEmpty()) {
      request.header(
          "Cookie", cookies.entrySet().stream().map(Object::toString).collect(joining("; ")));
    }
    try {
      HttpResponse<String> reply = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
      for (String cookie : reply.headers().allValues("Set-Cookie")) {
        String[] pair = cookie.split("[=;]", 3);
        cookies.compute(pair[0], (name, old) -> pair[1].isEmpty() ? null : pair[1]);
      }
      return new Reply(reply.statusCode(), reply.headers(), reply.body());
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
