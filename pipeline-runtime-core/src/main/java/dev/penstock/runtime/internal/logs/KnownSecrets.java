package dev.penstock.runtime.internal.logs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.runtime.internal.text.ClientSecrets;
import dev.penstock.runtime.internal.text.SecretRedactor;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the values that must not reach a job's log, in each form that a job may print them. */
final class KnownSecrets {
  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?i)PIPELINE_CHANNEL_.*|.*(PASSWORD|PASSWD|PASSPHRASE|SECRET|TOKEN|CREDENTIALS?|_PASS|_PWD"
              + "|(API|ACCESS|ACCOUNT|PRIVATE|SECRET)_?KEY)(_.*|\\d*)");

  /** These describe a secret, as in {@code TOKEN_URL}, and so do not hold it. */
  private static final Pattern DESCRIPTION =
      Pattern.compile("(?i)(?!PIPELINE_CHANNEL_).*_(FILE|PATH|DIR|UR[LI]|NAME|TYPE|TTL|LIMIT)");

  /** These hold a secret if their value is long, which that of {@code SORT_KEY} is not. */
  private static final Pattern DOUBTFUL_NAME =
      Pattern.compile("(?i).*_(KEY|AUTH|PAT|WEBHOOK(_URL)?)");

  private static final Pattern SECRET_FILE = Pattern.compile("(?i).*(PASSWORD|SECRET|TOKEN)_FILE");
  private static final Pattern NOT_ASCII = Pattern.compile("[\\x{80}-\\x{ffff}]");
  private static final int LONG_VALUE = 16;
  private static final int MAX_FILE_BYTES = 64 << 10;

  private KnownSecrets() {}

  /**
   * The secrets among variables.
   *
   * @param named the variables that are secret whatever they are called
   */
  static Set<String> among(Map<String, String> variables, Collection<String> named) {
    Set<String> secrets = new HashSet<>();
    variables.forEach(
        (name, value) -> {
          if (named.contains(name) || looksSecret(name, value)) {
            secrets.add(value);
          }
          if (SECRET_FILE.matcher(name).matches()) {
            content(value).ifPresent(secrets::add);
          }
          if (name.matches("PIPELINE_CONNECTION_.*_CONFIG")) {
            content(value).map(KnownSecrets::ofClient).ifPresent(secrets::addAll);
          }
          if (name.startsWith("PIPELINE_CHANNEL_")) {
            // An HTTP client's error names the host and the path apart.
            Stream.of(value.split("(?<=^https?://[^/]{1,260})(?=/)", 2))
                .skip(1)
                .filter(path -> path.length() >= LONG_VALUE)
                .forEach(secrets::add);
          }
          SecretRedactor.findCredentials(
              value,
              (start, end) -> {
                String credential = value.substring(start, end).replaceAll("^[\"'{]|[\"'}]$", "");
                secrets.add(credential);
                secrets.add(urlDecoded(credential));
              });
        });
    return secrets;
  }

  /** The byte sequences to look for, with one character for each byte. */
  static List<String> spellings(Collection<String> secrets) {
    return secrets.stream()
        .map(String::strip)
        .filter(secret -> secret.length() >= SecretRedactor.MIN_SECRET_LENGTH)
        .flatMap(KnownSecrets::spellings)
        .filter(spelling -> spelling.length() >= SecretRedactor.MIN_SECRET_LENGTH)
        .map(spelling -> new String(spelling.getBytes(UTF_8), ISO_8859_1))
        .distinct()
        .toList();
  }

  private static Stream<String> spellings(String secret) {
    String inForm = URLEncoder.encode(secret, UTF_8);
    // Most encoders follow RFC 3986, which differs from Java's in these two signs.
    String strict = inForm.replace("*", "%2A").replace("%7E", "~");
    String inUrl = strict.replace("+", "%20");
    String inJson =
        secret
            .replace("\\", "\\\\")
            .replace("\"", "\\\"")
            .replace("\n", "\\n")
            .replace("\t", "\\t");
    String inAscii =
        NOT_ASCII
            .matcher(inJson)
            .replaceAll(sign -> "\\\\u%04x".formatted((int) sign.group().charAt(0)));
    byte[] bytes = secret.getBytes(UTF_8);
    // The last characters of Base64 depend on what follows the value, such as a line feed.
    String base64 = Base64.getEncoder().encodeToString(bytes).substring(0, bytes.length * 4 / 3);
    Stream<String> whole =
        Stream.of(
            secret,
            inForm,
            inForm.replace("+", "%20"),
            strict,
            inUrl,
            inUrl.replace("%2F", "/"),
            inJson,
            inAscii,
            inAscii.replace("/", "\\/"),
            secret.replace("'", "'\\''"),
            base64);
    // A job may prefix each line of a value. A locale that cannot decode it leaves only pieces.
    Stream<String> lines = Stream.of(secret.split("[\\r\\n\uFFFD]+", -1)).map(String::strip);
    return Stream.concat(whole, lines.flatMap(KnownSecrets::withHalves));
  }

  /** A tool may shorten a long value, or wrap it onto a second line. */
  private static Stream<String> withHalves(String line) {
    int middle = line.length() / 2;
    return line.length() < LONG_VALUE
        ? Stream.of(line)
        : Stream.of(line, line.substring(0, middle), line.substring(middle));
  }

  private static boolean looksSecret(String name, String value) {
    if (DOUBTFUL_NAME.matcher(name).matches() && value.length() >= LONG_VALUE) {
      return true;
    }
    return SECRET_NAME.matcher(name).matches()
        && !DESCRIPTION.matcher(name).matches()
        && !value.matches("(?i)true|false");
  }

  /** A pipe is left alone, since reading it would take the secret from the job. */
  private static Optional<String> content(String file) {
    try {
      Path path = Path.of(file);
      return Files.isRegularFile(path) && Files.size(path) <= MAX_FILE_BYTES
          ? Optional.of(new String(Files.readAllBytes(path), UTF_8))
          : Optional.empty();
    } catch (IOException | InvalidPathException e) {
      return Optional.empty();
    }
  }

  /** A malformed file is refused when it is used, and none of it is printed then. */
  private static Set<String> ofClient(String properties) {
    try {
      return ClientSecrets.among(ClientSecrets.parse(properties));
    } catch (IllegalArgumentException e) {
      return Set.of();
    }
  }

  private static String urlDecoded(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException e) {
      return text;
    }
  }
}
