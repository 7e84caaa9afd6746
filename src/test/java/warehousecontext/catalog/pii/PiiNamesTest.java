package warehousecontext.catalog.pii;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Shop;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.sql.TableName;

class PiiNamesTest {
  private record Verdict(String column, boolean personal, boolean masked) {}

  @Test
  void aNameIsJudgedWithItsTableAndItsType() throws IOException {
    assertThat(verdicts("names.txt")).filteredOn(v -> v.personal() != v.masked()).isEmpty();
  }

  @Test
  void mostHeldOutNamesAreJudgedRightly() throws IOException {
    List<Verdict> all = verdicts("held-out.txt");
    long personal = all.stream().filter(Verdict::personal).count();
    long masked = all.stream().filter(Verdict::masked).count();
    long both = all.stream().filter(v -> v.personal() && v.masked()).count();
    System.out.printf(
        "Held-out names: %d, personal %d, masked %d, both %d%n",
        all.size(), personal, masked, both);

    assertThat((double) both / personal).isGreaterThanOrEqualTo(0.90);
    assertThat((double) both / masked).isGreaterThanOrEqualTo(0.95);
  }

  @Test
  void moreIsSuggestedThanIsMasked() {
    TableBuilder staff = Table.builder("s", "staff").column("salary", "DECIMAL(9,2)");
    names("diagnosis gender latitude photo_url notes title").forEach(c -> staff.column(c, "TEXT"));

    assertThat(new PiiNames().masked(staff.build())).isEmpty();
    assertThat(new PiiNames().suggested(staff.build()))
        .isEqualTo(
            Map.of(
                "salary", Personal.PAY,
                "diagnosis", Personal.HEALTH,
                "gender", Personal.TRAIT,
                "latitude", Personal.POSITION,
                "photo_url", Personal.PHOTO,
                "notes", Personal.FREE_TEXT));
  }

  @Test
  void aColumnSaysWhoseItsFieldsAre() {
    assertThat(personal("buyer", "STRUCT(id INTEGER, name VARCHAR)")).isTrue();
    assertThat(personal("items", "STRUCT(id INTEGER, name VARCHAR)[]")).isFalse();
    assertThat(personal("buyer", "row(id integer, \"name\" varchar)")).isTrue();
    assertThat(personal("sent", "array(row(at timestamp(3), email varchar(80)))")).isTrue();
    assertThat(personal("items", "array(row(id integer, name varchar))")).isFalse();
  }

  @Test
  void plainNamesArePersonalInAnySpelling() {
    assertThat(
            names(
                """
                email EMAIL e_mail E-Mail eMail EmailAddress emailaddress email_addr contact_email
                support_email customeremail email2 email_work email__c Phone phone_number PhoneNo
                phonenumber home_phone HOMEPHONE phone_1 phone_e164 mobile_number telephone c_phone
                fax dob DOB date_of_birth DateOfBirth birth_date birthday customer_dob ssn SSN
                customerSSN ssn_last4 social_security_number passport_number passport_no iban
                sbcustphone phone_numbers
                national_id drivers_license_number credit_card_number card_number password_hash
                """))
        .allMatch(name -> personal(name, "VARCHAR"));
  }

  @Test
  void namesThatOnlyMentionPersonalDataAreNot() {
    assertThat(
            names(
                """
                name id email_opt_in email_count email_verified email_domain email_sent_at emails
                has_email hasemail has_phone is_email num_phones opt_in_email p_channel_email
                phone_type phone_model microphone iphone smartphone voicemail adobe lesson
                email_id el_nino active_phones
                birth_year card_type days_since_last_email password_changed_at home 1 _
                """))
        .noneMatch(name -> personal(name, "VARCHAR"));
  }

  @Test
  void aWordForAChannelDoesNotClearSomeonesAddress() {
    assertThat(
            names(
                """
                created_by_email approved_by_phone send_to_email notify_email channel_partner_email
                CreatedByUserEmail sold_by_phone_number send_from_email notify_phone per_email
                via_agent_email send_email_address updated_by_useremail
                """))
        .allMatch(name -> personal(name, "VARCHAR"));
    assertThat(personal("approved_by_phone", "BIGINT")).isTrue();
  }

  @Test
  void aChannelIsNotAnAddress() {
    assertThat(
            names(
                """
                sent_via_email contact_by_email notify_by_phone contacted_by_phone send_email
                send_welcome_email cost_per_email is_verified_by_email opt_in_marketing_email
                has_phone_number
                """))
        .noneMatch(name -> personal(name, "VARCHAR"));
    assertThat(List.of("BOOLEAN", "CHAR(1)", "VARCHAR2(1 BYTE)", "tinyint(1)", "INTEGER", "bit"))
        .noneMatch(type -> personal("notify_email", type) || personal("approved_by_phone", type));
  }

  @Test
  void aTypeCanShowThatANameMeansSomethingElse() {
    assertThat(personal("marketing_email", "BOOLEAN")).isFalse();
    assertThat(personal("revenue_email", "DECIMAL(9,2)")).isFalse();
    assertThat(personal("last_email", "TIMESTAMP")).isFalse();
    assertThat(personal("home_phone", "BIGINT")).isTrue();
  }

  @Test
  void aFieldWithAPersonalNameMakesItsColumnPersonal() {
    assertThat(
            List.of(
                "STRUCT(email VARCHAR, phone_number VARCHAR)",
                "STRUCT(ssn VARCHAR)[]",
                "STRUCT(n DECIMAL(9,2), kin STRUCT(\"Date of Birth\" DATE))",
                "MAP(VARCHAR, STRUCT(id INTEGER, emails VARCHAR[]))",
                "UNION(id INTEGER, iban VARCHAR)",
                "struct<email:string>",
                "array<struct<id:int,`e-mail`: string>>",
                "OBJECT(phone VARCHAR(20))"))
        .allMatch(type -> personal("contact", type));
    assertThat(
            List.of(
                "STRUCT(email BOOLEAN, phone_type VARCHAR)",
                "struct<has_email:string,emails:int>",
                "ENUM('post', 'email', 'phone call')"))
        .noneMatch(type -> personal("contact", type));
  }

  @Test
  void aPluralIsPersonalWhereTheTypeHoldsMany() {
    for (String type : List.of("VARCHAR[]", "array<string>", "ARRAY", "jsonb", "set('a','b')")) {
      assertThat(names("emails cc_emails phones ssns home_addresses email_list faxes emails_work"))
          .allMatch(name -> personal(name, type));
      assertThat(names("tags email_domains has_emails microphones list s"))
          .noneMatch(name -> personal(name, type));
    }
    assertThat(personal("emails", "INTEGER")).isFalse();
    assertThat(personal("opened_emails", "array<timestamp>")).isFalse();
  }

  @Test
  void detectionCoversUnservedSchemasAndCanBeSwitchedOff() {
    TableName reviews = new TableName("hr", "reviews");

    assertThat(Shop.with("tables: {}").table(reviews).orElseThrow().sensitive()).isTrue();
    assertThat(Catalog.of(Shop.METADATA, Shop.DUCKDB).allTables()).noneMatch(Table::sensitive);
  }

  private static List<String> names(String text) {
    return Arrays.asList(text.strip().split("\\s+"));
  }

  private static boolean personal(String name, String type) {
    return !new PiiNames().masked(Table.builder("s", "t").column(name, type).build()).isEmpty();
  }

  private static List<Verdict> verdicts(String resource) throws IOException {
    List<Verdict> verdicts = new ArrayList<>();
    try (InputStream in = PiiNamesTest.class.getResourceAsStream("/personal/" + resource)) {
      new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .forEach(line -> verdicts.addAll(verdicts(names(line))));
    }
    return verdicts;
  }

  /** For a table's name followed by its labelled columns. */
  private static List<Verdict> verdicts(List<String> line) {
    List<String[]> labels = line.stream().skip(1).map(c -> (c + ":TEXT").split(":", -1)).toList();
    TableBuilder table = Table.builder("s", line.get(0));
    labels.forEach(label -> table.column(label[0].substring(1), label[1]));
    Set<String> masked = new PiiNames().masked(table.build()).keySet();
    return labels.stream()
        .map(label -> label[0])
        .map(
            name ->
                new Verdict(
                    line.get(0) + "." + name.substring(1),
                    name.startsWith("+"),
                    masked.contains(name.substring(1))))
        .toList();
  }
}
