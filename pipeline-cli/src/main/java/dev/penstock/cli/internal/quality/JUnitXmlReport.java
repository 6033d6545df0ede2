package dev.penstock.cli.internal.quality;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Severity;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Writes check results as JUnit XML. A failure that does not block is reported as skipped. */
final class JUnitXmlReport {
  private static final Pattern NOT_XML = Pattern.compile("[\\p{Cc}\\p{Cs}\\ufffe\\uffff]");

  private JUnitXmlReport() {}

  static void write(List<CheckResult> results, String suite, Path file) throws IOException {
    Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
    try (Writer out = Files.newBufferedWriter(file)) {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out);
      xml.writeStartDocument("UTF-8", "1.0");
      xml.writeStartElement("testsuite");
      xml.writeAttribute("name", clean(suite));
      xml.writeAttribute("tests", Integer.toString(results.size()));
      xml.writeAttribute("failures", count(results, "failure"));
      xml.writeAttribute("errors", count(results, "error"));
      xml.writeAttribute("skipped", count(results, "skipped"));
      for (CheckResult result : results) {
        xml.writeCharacters("\n  ");
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", clean(suite));
        xml.writeAttribute("name", clean(result.id()));
        if (result.outcome() != CheckOutcome.PASSED) {
          xml.writeEmptyElement(element(result));
          xml.writeAttribute("message", clean(result.message()));
        }
        xml.writeEndElement();
      }
      xml.writeCharacters("\n");
      xml.writeEndDocument();
      xml.flush();
    } catch (XMLStreamException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
    }
  }

  private static String element(CheckResult result) {
    return result.severity() != Severity.ERROR
        ? "skipped"
        : result.outcome() == CheckOutcome.FAILED ? "failure" : "error";
  }

  private static String count(List<CheckResult> results, String element) {
    return Long.toString(
        results.stream()
            .filter(
                result ->
                    result.outcome() != CheckOutcome.PASSED && element(result).equals(element))
            .count());
  }

  private static String clean(String text) {
    return NOT_XML.matcher(text).replaceAll(" ");
  }
}
