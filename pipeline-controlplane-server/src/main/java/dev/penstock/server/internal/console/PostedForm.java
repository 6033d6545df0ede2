package dev.penstock.server.internal.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.server.internal.web.HttpRefusal;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The fields of a form that a browser has posted. */
public final class PostedForm {
  /** This is enough for the longest reason, in any script. */
  static final int MAX_BYTES = 32 << 10;

  private final Map<String, String> fields = new HashMap<>();

  private PostedForm() {}

  /** A form that nobody has filled in. */
  public static PostedForm blank() {
    return new PostedForm();
  }

  static PostedForm parse(byte[] body) {
    PostedForm form = new PostedForm();
    try {
      for (String pair : new String(body, UTF_8).split("&", -1)) {
        String[] part = pair.split("=", 2);
        if (part.length == 2) {
          form.fields.putIfAbsent(part[0], URLDecoder.decode(part[1], UTF_8));
        }
      }
    } catch (IllegalArgumentException e) {
      throw new HttpRefusal(
          400, "Cannot read that form: it is not URL-encoded. Send it from its page.");
    }
    return form;
  }

  /** Returns a field, or empty text if it was not sent. */
  public String field(String name) {
    return fields.getOrDefault(name, "").replace("\r\n", "\n").strip();
  }

  /** Returns a field, unless it was left blank. */
  Optional<String> find(String name) {
    return Optional.of(field(name)).filter(text -> !text.isEmpty());
  }

  String reason() {
    return NameRules.requireText("reason", field("reason"));
  }
}
