package dev.penstock.quality.internal.odcs;

import dev.penstock.runtime.internal.yaml.YamlFields;

/** The ODCS keys that only describe and are not checked, by the level at which they may stand. */
enum DescriptiveKeys {
  CONTRACT(
      """
      id name version status tenant domain dataProduct description tags context servers support
      price team roles authoritativeDefinitions customProperties contractCreatedTs"""),
  OBJECT(
      """
      id physicalType description businessName dataGranularityDescription tags context synonyms
      deprecated authoritativeDefinitions customProperties"""),
  PROPERTY(
      """
      id physicalType description businessName tags synonyms deprecated semanticType partitioned
      partitionKeyPosition classification encryptedName transformSourceObjects transformLogic
      transformDescription examples criticalDataElement authoritativeDefinitions
      customProperties"""),
  ENUM_VALUE("id label description tags authoritativeDefinitions customProperties"),
  RELATIONSHIP("id description customProperties"),
  RULE(
      """
      description dimension method businessImpact schedule scheduler tags unit
      authoritativeDefinitions customProperties""");

  private final String keys;

  DescriptiveKeys(String keys) {
    this.keys = keys;
  }

  /** Notes each key that was not read and is not descriptive. Call it last. */
  void refuseOthers(YamlFields fields) {
    fields.refuseUnknownKeys(keys.split("\\s", -1));
  }
}
