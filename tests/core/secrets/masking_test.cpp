#include "core/base/text.h"
#include "core/secrets/masking.h"
#include "core/traffic/client_list.h"
#include "core/traffic/field_filter.h"
#include "core/traffic/import.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

#include <format>
#include <random>

namespace sluice::testing {
namespace {

traffic::Traffic importTable(const QByteArray& table, const traffic::ImportOptions& options)
{
    const TemporaryDirectory directory;
    return traffic::importTraffic(std::vector{directory.writeFile("a.csv", table).toStdString()}, options);
}

class MaskingTest : public QObject {
    Q_OBJECT
private slots:
    void cleanup() { secrets::setSecretsShown(false); }

    void maskedValueHasPrefixTailAndSha256()
    {
        // The digests are from sha256sum.
        QCOMPARE(secrets::maskValue("sk-abcdefghijklmnop1234"), "sk-...1234~6c2b82b5db2d55c4");
        QCOMPARE(secrets::maskValue("Bearer 0123456789abcdefghijklmnopqrstuv"), "Bearer 0123...stuv~73337f479fe170d7");
        QCOMPARE(secrets::maskValue("abc"), "...~ba7816bf8f01cfea");
        QCOMPARE(secrets::maskValue("-"), "-");
    }

    void textIsMaskedByShapeOrFieldName_data()
    {
        QTest::addColumn<QString>("prefix");
        QTest::addColumn<QString>("secret");
        QTest::addColumn<QString>("suffix");
        QTest::newRow("key name") << "rl:" << "sk-proj-Zx81kQw0pLm3" << ":1767";
        QTest::newRow("underscores") << "quota_" << "sk_live_4eC39HqLyjWDarjt" << "";
        QTest::newRow("jwt") << "user " << "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl" << " x";
        QTest::newRow("bearer") << "\"Bearer " << "opaquetokenvalue" << "\" 200";
        QTest::newRow("basic") << "Basic " << "YWxpY2U6aHVudGVyMg==" << "";
        QTest::newRow("query") << "GET /v1?a=1&api_key=" << "plainsecret" << "&b=2 HTTP/1.1";
        QTest::newRow("json") << "{\"X-Api-Key\": [\"" << "plain secret" << "\"]}";
        const QString hex = "9f8e7d6c5b4a39281706f5e4";
        QTest::newRow("key segment") << "rl:api_key:" << hex << ":1767";
        QTest::newRow("underscore") << "rlflx:apikey_" << hex << "";
        QTest::newRow("header") << "ERROR x-api-key: " << hex << " denied";
        QTest::newRow("single quotes") << "{'api_key': '" << hex << "'}";
        QTest::newRow("form field") << "?user[password]=" << "hunter2hunter2" << "&a=1";
        QTest::newRow("encoded assignment") << "api_key%3D" << hex << "";
        QTest::newRow("token scheme") << "Token " << hex << "";
        QTest::newRow("id and secret") << "rl:Bearer " << "12|" + hex + "%2B:" + hex << ":1767";
        QTest::newRow("url") << "https://bob:" << "pw9secret" << "@example.test/x";
        QTest::newRow("percent-encoded") << "next=%2F" << "ghp_16C7e42F292c6912E7710c" << "";
    }
    void textIsMaskedByShapeOrFieldName()
    {
        QFETCH(QString, prefix);
        QFETCH(QString, secret);
        QFETCH(QString, suffix);
        const std::string text = (prefix + secret + suffix).toStdString();
        const std::string expected =
            prefix.toStdString() + secrets::maskValue(secret.toStdString()) + suffix.toStdString();
        QCOMPARE(sanitizeText(text), expected);
        QCOMPARE(secrets::maskText(expected), expected);
        secrets::setSecretsShown(true);
        QCOMPARE(sanitizeText(text), text);
    }

    void ordinaryTextIsUnchanged()
    {
        for (const char* text :
             {"task-1234567890", "/sk-SK/products", "prompt_tokens=123456789", "2001:db8::1",
              "token-bucket rate=10/s key=api_key", "Basic settings", "Basic Membership2", "ASIA-PACIFIC",
              "/shop/sk-ii-essence-230ml", "npm_config_v10", "token:bucket:alice1234", "rl:token:1767268800000",
              "token-ba7816bf8f01cfea", "api_key_id=customer-12", "550e8400-e29b-41d4-a716-446655440000",
              "token=<id>:<window>"})
            QCOMPARE(secrets::maskText(text), text);
    }

    void truncationDoesNotRevealCredential()
    {
        QCOMPARE(sanitizeText("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl", 10), "eyJ...dXJl…");
    }

    void credentialColumnIsMaskedInKeysAndSkippedLines()
    {
        const QByteArray table = "time_us,api_key,path\n1,first-secret-value,/a\n2,second-secret-value,/a\n"
                                 "soon,third-secret-value,/a\n,fourth-secret-value,/a\n";
        const traffic::Traffic traffic = importTable(table, {.key = "api_key+path"});
        const traffic::KeyNames& names = *traffic.trace.getPrimaryKeyColumn().names;
        QCOMPARE(names[0], secrets::maskValue("first-secret-value") + "|/a");
        QCOMPARE(names.getUnmasked(1), "second-secret-value|/a");
        VERIFY_CONTAINS(QString::fromStdString(traffic.statistics.firstSkipped.at(1).toString()),
                        QString::fromStdString(secrets::maskValue("fourth-secret-value")));
        for (const std::string& text : {std::string("first-secret-value"), secrets::maskValue("first-secret-value")})
            QVERIFY(traffic::KeyNameFilter(text).matches(names[0]) && !traffic::KeyNameFilter(text).matches(names[1]));
        QVERIFY(traffic::KeyNameFilter("first-secret-value")
                    .matches((*importTable(table, {.key = "token"}).trace.getPrimaryKeyColumn().names)[0]));
        secrets::setSecretsShown(true);
        QCOMPARE((*importTable(table, {.key = "api_key"}).trace.getPrimaryKeyColumn().names)[0], "first-secret-value");
    }

    void maskedConditionsSelectSameRequests()
    {
        for (unsigned seed = 0; seed < 20; ++seed) {
            std::mt19937 random(seed);
            std::vector<std::string> secrets;
            QByteArray table = "time_us,api_key,label\n";
            for (int row = 0; row < 12; ++row) {
                std::string& secret = secrets.emplace_back(random() % 2 == 0 ? "sk-" : "");
                for (auto length = 12 + random() % 30; length > 0; --length)
                    secret += std::string_view("aAbB01-_=/")[random() % 10];
                table += QByteArray::fromStdString(std::format("{},{},id:{}:x\n", row + 1, secret, secret));
            }
            for (const std::string& where : {"api_key=" + secrets[0] + "," + toLowerCase(secrets[1]),
                                             "API_KEY!=" + secrets[2], "api_key=" + secrets[3].substr(0, 11) + "*",
                                             "api_key=?" + secrets[4].substr(1), "label=*:" + secrets[5] + ":*"}) {
                const std::string masked = traffic::maskConditions(where);
                QVERIFY2(where.starts_with("label") || !masked.contains(where.substr(where.size() - 9, 8)),
                         masked.c_str());
                QCOMPARE(traffic::maskConditions(masked), masked);
                QVERIFY2(std::ranges::equal(importTable(table, {.where = masked}).trace.times,
                                            importTable(table, {.where = where}).trace.times),
                         where.c_str());
            }
            QCOMPARE(importTable(table, {.where = "api_key=" + secrets::maskValue(secrets[0])}).trace.size(), 1);
        }
    }
};

SLUICE_TEST(MaskingTest);

} // namespace
} // namespace sluice::testing

#include "masking_test.moc"
