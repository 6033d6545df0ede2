package dev.penstock.runtime.internal.text;

import java.net.URI;
import java.util.regex.Pattern;

/** Tells the kinds of location apart. */
public final class LocationSyntax {
  private static final Pattern URI = Pattern.compile("[A-Za-z][\\w+.-]+:/.*", Pattern.DOTALL);

  private LocationSyntax() {}

  /** Whether it is a URI such as {@code s3a://bucket/key}, and not a path or a table's name. */
  public static boolean isUri(String location) {
    return URI.matcher(location).matches();
  }
}
