package warehousecontext.warehouse.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import oracle.jdbc.OracleConnection;
import oracle.sql.CharacterSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.RowSecurity;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Guard;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Unguarded;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Assumption;
import warehousecontext.warehouse.Assumption.Verdict;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Failure;
import warehousecontext.warehouse.RowList;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.TestOptions;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.settings.BadSetting;
import warehousecontext.warehouse.settings.Settings;

/**
 * The backend over H2, with a stand-in dictionary. Statements about the session are recorded, not
 * run: {@link OracleLiveTest} shows their effect.
 */
class OracleWarehouseTest {
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "ORACLE_USER", "app",
          "ORACLE_PASSWORD", "hunter2",
          "ORACLE_HOST", "127.0.0.1",
          "ORACLE_SERVICE_NAME", "ERPDB",
          "ORACLE_TARGET_SCHEMA", "erp");

  private final List<String> sent = new CopyOnWriteArrayList<>();
  private final AtomicInteger statements = new AtomicInteger();
  private final AtomicLong nanoTime = new AtomicLong();
  private String change = "";
  private Connection lastOpened;
  private final Warehouse warehouse = open(WarehouseOptions.DEFAULTS);

  @AfterEach
  void close() {
    warehouse.close();
  }

  @Test
  void knowsWhichSchemasHaveTables() {
    assertThat(warehouse.schemasWithTables())
        .containsAll(warehouse.metadata().schemas())
        .noneMatch(schema -> schema.name().matches("(?i)sys|information_schema"));
  }

  @Test
  void anExportReadsMoreOfALobThanAnAnswerDoes() {
    RowList list = new RowList();
    GuardedQuery lob = Unguarded.query("SELECT CAST(rpad('x', 50000, 'x') AS CLOB) FROM dual");
    assertThat(list.rows(warehouse.export(lob, list, new Cancellation())).values())
        .containsExactly(List.of("x".repeat(50_000)));
  }

  @Test
  void readsTheTargetSchemaAndThoseThatItLeadsTo() {
    assertThat(warehouse.metadata().ownSchemas()).containsExactly("ERP");
    assertThat(warehouse.metadata().tables())
        .extracting(table -> table.name().schema() + "." + table.name().name())
        .containsExactly("ERP.ORDERS", "ERP.TOTALS", "ERP.CONTACTS", "CRM.PEOPLE");
  }

  @Test
  void anUnchangedDictionaryCostsOneStatement() throws SQLException {
    Metadata first = warehouse.metadata();
    statements.set(0);

    assertThat(after(Duration.ofMinutes(10))).isSameAs(first);
    assertThat(statements).hasValue(1);

    Statements.execute(
        lastOpened,
        "UPDATE sys.all_tab_comments SET comments = 'New.'",
        "UPDATE sys.all_objects SET last_ddl_time = '2026-01-01 00:00:01' WHERE object_name = 'ORDERS'");
    assertThat(after(Duration.ofMinutes(1)).tables())
        .anyMatch(table -> "New.".equals(table.meaning().description()));
  }

  @Test
  void twoThousandViewsInTwoHundredSchemasCostWhatOneDoes() {
    change =
        """
        INSERT INTO sys.all_users SELECT 'S' || x, 'N' FROM SYSTEM_RANGE(0, 199);
        INSERT INTO sys.all_views (owner, view_name, text)
        SELECT 'S' || MOD(x, 200), 'V' || x, 'SELECT 1 FROM dual' FROM SYSTEM_RANGE(1, 2000)
        """;
    List<String> schemas = IntStream.range(0, 200).mapToObj(i -> "S" + i).toList();

    try (Warehouse wide = open(TestOptions.serving(schemas, List.of()))) {
      assertThat(wide.metadata().tables())
          .hasSize(2000)
          .allMatch(view -> view.definition() != null);
    }
    assertThat(statements).hasValueLessThanOrEqualTo(20);
  }

  @Test
  void theAccountsReportFindsASourceThatCannotBeSeen() {
    change =
        "INSERT INTO sys.all_dependencies VALUES ('ERP', 'VIEW', 'CRM', 'UNSEEN', 'TABLE', NULL)";

    assertThat(warehouse.testAssumptions(new Cancellation()))
        .extracting(Assumption.Finding::verdict)
        .endsWith(Verdict.held(""), Verdict.held("1 of 1"), Verdict.failed("1 of 2"));
  }

  @Test
  void aLongDefinitionIsReadWhole() {
    change = "UPDATE sys.all_views SET text = 'SELECT' || SPACE(5000) || 'email FROM crm.people'";

    assertThat(table("contacts").sources().viewSql()).endsWith("email FROM crm.people");
  }

  @Test
  void theDriverHasTheNationalCharacterSets() throws SQLException {
    CharacterSet cyrillic = CharacterSet.make(CharacterSet.CL8MSWIN1251_CHARSET);

    assertThat(cyrillic.convert("Я")).containsExactly(0xDF);
  }

  @Test
  void onlyAnEnabledPolicyOnSelectIsRowSecurity() {
    assertThat(warehouse.metadata().tables())
        .filteredOn(table -> table.restrictions().rowSecurity() == RowSecurity.THROUGH_VIEWS)
        .map(table -> table.name().name())
        .containsExactly("ORDERS");
  }

  @Test
  void readsColumnsCommentsKeysAndIndexes() {
    Table orders = table("orders");
    assertThat(orders.visibleColumns())
        .containsExactly(
            Column.of("ID", "NUMBER(10)"),
            Column.of("BUYER", "NUMBER"),
            Column.of("NET", "NUMBER(9,2)").withDescription("Before tax."),
            Column.of("GROSS", "NUMBER").withGeneratedAs("\"NET\"*1.2"));
    assertThat(orders.column("MEMO")).contains(Column.of("MEMO", "VARCHAR2(40)").asHidden());
    assertThat(orders.meaning().description()).isEqualTo("One row per order.");
    assertThat(orders.storage().rowCount()).isEqualTo(12);
    assertThat(orders.keys()).containsExactly(List.of("ID"));
    assertThat(orders.foreignKeys())
        .containsExactly(ForeignKey.of("BUYER", new TableName("CRM", "PEOPLE"), "ID"));
    assertThat(orders.storage().indexes().values()).containsExactly(List.of("SYS_NC00006$", "ID"));
  }

  @Test
  void readsViewsAndMaterializedViews() {
    assertThat(table("contacts").sources().viewSql()).isEqualTo("SELECT email FROM crm.people");
    assertThat(table("totals"))
        .extracting(
            Table::kind,
            table -> table.meaning().description(),
            table -> table.storage().rowCount())
        .containsExactly(Table.Kind.MATERIALIZED_VIEW, "Nightly.", null);
  }

  @Test
  void knowsWhatCouldBeCalledInPlaceOfABuiltIn() {
    assertThat(warehouse.metadata().userFunctions())
        .containsExactlyInAnyOrder("any_value", "to_boolean", "bit_or_agg", "faraway", "tools");
  }

  @Test
  void eachQueryIsTheOnlyOneOfAReadOnlyTransaction() {
    GuardedQuery query = new Guard(catalog()).check("SELECT sum(net) FROM orders", 1);
    assertThat(sent)
        .containsSubsequence(
            "setAutoCommit false",
            "ALTER SESSION SET CURRENT_SCHEMA = \"ERP\"",
            "setSessionTimeZone UTC");
    sent.clear();

    assertThat(warehouse.run(query, new Cancellation()).values())
        .containsExactly(List.of(new BigDecimal("30.5")));
    assertThat(sent)
        .containsExactly("SET TRANSACTION READ ONLY", query.sql(), "rollback", "rollback");
  }

  @Test
  void aQueryIsDroppedIfItsTableHasHadDdl() throws SQLException {
    GuardedQuery query = new Guard(catalog()).check("SELECT sum(net) FROM orders", 1);
    Statements.execute(
        lastOpened, "UPDATE sys.all_objects SET last_ddl_time = '2026-01-01 00:00:01'");

    assertThatThrownBy(() -> warehouse.run(query, new Cancellation()))
        .isSameAs(Warehouse.REDEFINED);
    assertThat(warehouse.run(query, new Cancellation()).values()).hasSize(1);
  }

  @Test
  void neverSendsDdlEvenWithTheGuardOff() {
    assertThatThrownBy(
            () -> warehouse.run(Unguarded.query("DROP TABLE erp.orders"), new Cancellation()))
        .hasMessageContaining("read-only");
    assertThat(sent).noneMatch(sql -> sql.contains("DROP"));
  }

  @Test
  void printsARoleAndSaysHowThisOneExceedsIt() {
    assertThat(warehouse.readOnlyRoleSql().orElseThrow())
        .contains("GRANT READ ON \"ERP\".\"CONTACTS\" TO WAREHOUSE_READER;")
        .doesNotContain("CRM");
    assertThat(warehouse.excessPrivileges())
        .containsExactly(
            "The account has the system privileges CREATE TABLE.",
            "The account has UPDATE on objects in ERP.");
  }

  @ParameterizedTest
  @CsvSource({
    "1-2, P1Y2M",
    "-0-6, P-6M",
    "3 4:5:6.7, P3DT4H5M6.7S",
    "-1 0:30:0.0, P-1DT-30M",
    "+00 00:00:00, PT0S"
  })
  void intervalsAreIsoDurations(String oracle, String iso) {
    assertThat(OracleCells.interval(oracle)).isEqualTo(iso);
  }

  @ParameterizedTest
  @CsvSource({
    "1013, TIMEOUT, stopped",
    "3113, UNAVAILABLE, ORA-3113",
    "4036, TOO_LARGE, memory",
    "1722, WAREHOUSE, withheld",
    "979, WAREHOUSE, ORA-979"
  })
  void errorsAreClassifiedByNumber(int number, Refusal.Code code, String said) {
    Failure failure = Errors.explain(new SQLException("ORA-" + number + "\nhelp", "72000", number));
    Refusal refusal = failure.refusal(code == Refusal.Code.WAREHOUSE);
    assertThat(refusal.code()).isEqualTo(code);
    assertThat(refusal.getMessage()).contains(said).doesNotContain("help");
  }

  @ParameterizedTest
  @CsvSource({
    "ORACLE_USER, ''",
    "ORACLE_PASSWORD, ''",
    "ORACLE_HOST, db:1521",
    "ORACLE_PORT, 99999",
    "ORACLE_PROTOCOL, ldap",
    "ORACLE_SERVICE_NAME, ERP?wallet_location=x"
  })
  void namesASettingThatIsMissingOrWrong(String name, String value) {
    assertThatThrownBy(() -> withRealDriver(name, value))
        .isInstanceOf(BadSetting.class)
        .hasMessageStartingWith(name);
  }

  @Test
  void theRealDriverSaysWhenNothingListens() throws IOException {
    int port;
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = probe.getLocalPort();
    }
    try (Warehouse unreachable = withRealDriver("ORACLE_PORT", "" + port)) {
      assertThatThrownBy(unreachable::metadata)
          .hasMessageContainingAll("Cannot connect to Oracle", ":" + port, "ORA-12541");
    }
  }

  private static Warehouse withRealDriver(String name, String value) {
    Map<String, String> environment = new HashMap<>(ENVIRONMENT);
    environment.put(name, value);
    return new Warehouse(
        new OracleBackend(Settings.of(environment), WarehouseOptions.DEFAULTS),
        WarehouseOptions.DEFAULTS);
  }

  private Warehouse open(WarehouseOptions options) {
    return new Warehouse(
        new OracleBackend(this::standIn, Settings.of(ENVIRONMENT), options),
        options,
        nanoTime::get);
  }

  /** The metadata once the look that is due after this time has ended. */
  private Metadata after(Duration time) {
    nanoTime.addAndGet(time.toNanos());
    warehouse.nameWasMissing();
    return warehouse.metadata();
  }

  private Catalog catalog() {
    return Catalog.of(warehouse.metadata(), warehouse.dialect());
  }

  private Table table(String name) {
    return catalog().lookup(name).orElseThrow();
  }

  private Connection standIn() throws SQLException {
    Connection h2 = DriverManager.getConnection("jdbc:h2:mem:;MODE=Oracle", "app", "");
    lastOpened = h2;
    Statements.execute(
        h2, "RUNSCRIPT FROM 'classpath:/warehousecontext/warehouse/oracle/dictionary.sql'", change);
    return proxy(
        OracleConnection.class,
        (self, method, arguments) ->
            switch (method.getName()) {
              case "unwrap" -> self;
              case "createStatement" -> recording(h2.createStatement());
              case "prepareStatement" -> {
                statements.incrementAndGet();
                yield call(h2, method, arguments);
              }
              case "rollback" -> sent.add("rollback");
              case "setAutoCommit", "setSessionTimeZone" ->
                  sent.add(method.getName() + " " + arguments[0]);
              default -> call(h2, method, arguments);
            });
  }

  private Statement recording(Statement h2) {
    return proxy(
        Statement.class,
        (self, method, arguments) -> {
          if (method.getName().startsWith("execute")) {
            sent.add((String) arguments[0]);
            if (method.getName().equals("executeQuery")) {
              statements.incrementAndGet();
            }
          }
          return method.getName().equals("execute") ? false : call(h2, method, arguments);
        });
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private static Object call(Object target, Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
