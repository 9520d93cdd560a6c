"""The English in which a reply talks to its reader, as against the words that carry its facts."""

from engine.flags.vocabulary import WEIGHTY, terms
from engine.language.words import stem

# A clause with one of these tells how somebody feels, or passes a remark.
_FEELINGS = """
admire adore alarming amazing anger angry annoy annoyance anxiety anxious apologetic ashamed awesome
awful awkward bad beautiful bless bother brilliant bummer busy calm celebrate cheer cherish
commiserations concerning condolences confuse confusion congrats cosy cozy daunting delight
delightful deserve devastate difficult disappoint disappointment discouraging disheartening
disruption disruptive distress dreadful embarrass empathise empathize enjoy excellent excite
excitement exhausting fabulous fantastic favorite favourite feeling flatter fond forgive frightening
frustrate frustration fun glad gorgeous grief grieve happy hassle headache heart heartbreaking
heartfelt honored honoured hope hopefully horrible ideal imagine inconvenience inconvenient irritate
joy kindness love lovely luck lucky marvellous marvelous mess nerve nervous nice nightmare nuisance
oops ouch overwhelm pain painful panic patience perfect pity pleasant pleasure proud puzzling
reassurance reassure regret relax relief relieve respect rough sad sadden scare scary shame shock
smile sorrow splendid stress stressful struggle superb surprise sweet sympathies sympathise
sympathize sympathy terrible terrific thankful thoughtful thrill tough tricky trouble ugh
unacceptable understandable understandably unfair unfortunate unhappy unpleasant unsettling
unwelcome upset wish wonderful worrisome worry wow
"""
FEELINGS = frozenset(map(stem, _FEELINGS.split()))

# These can stand in any reply on any subject, so a source need not have them.
_EVERYDAY = """
ability above accurate achieve across act action active actual adjust admit advance advice advise
afternoon ago agree aim alert almost alone alright alternative amount anybody anyhow anymore anytime
anywhere apart apparent approach appropriate arise arrange aside assist assume assure attempt
attention await basic became beforehand began begin behalf behave behavior behaviour behind benefit
beyond big bottom break brief bring brought busy came care careful carry catch caught chance chat
choice choose circumstance clarify clarity close closer comfort comfortable comment common
communicate concern confident confirm connect consequence contact continue convenience convenient
conversation count couple cross crucial culprit curious day deal dealt decide decision deep deeper
delay determine difference dig direct direction discover discuss done doubt drop earlier earliest
early ease effort elsewhere encounter energy enquiry entirely error evening event eventually
everybody everyone everywhere exact expect expectation experience explanation explore extra face
fail fair fall familiar family far fast faster feature feedback fell felt fit fix flag flexible
focus folks forgot forth forward frank friend friendly front full fully future gather genuine goal
good grab great guess guidance guide half hand handle hang hard hear heard heavy high highly hit
hold home honest hopeful huge hurry immediate improve improvement incident incorrect indicate input
inquiry insight intend intention interest involve job join jump keen lack large last late lately
lead learn leave left length life line list listen live long longer loop lose loss lost luckily
manage manner meant meanwhile meet message method mine minor miss mistake month morning mostly move
natural naturally near nearby nearly neat nevertheless night nonetheless normal normally notice
notify nowhere obvious obviously occur odd old opportunity ordinary original outcome outside
overlook oversight pass past patient peace people persist person personal personally plain plenty
pop position positive potential precaution precise prepare present pretty prevent previous
previously prior priority proactive progress promise prompt promptly proper protect protection pull
purpose push puzzle query question raise rare rarely reach react read real realise realize
reasonable receive recent recently recognise recognize reference reflect regardless relevant
reliable rely remain remind repeat reply report request require resolution resolve respond
responsibility responsible retry review risk road route rule rush safely safety sake satisfy save
scroll second seek sense sensible serious serve set settle share shortly shout side sight sign
significant similar sit skip slight slightly slip slow small smart smooth smoothly snag solid
solution somebody somehow sometime sometimes somewhat somewhere sooner sound speak special speed
spend spent spoke spot spread stage stand standard status stay steer stick stop story straightaway
straightforward strange strong strongly stuck stuff submit success successful successfully sudden
suit suitable summary support surely swift swiftly talk team tend test thorough thoroughly
throughout tight timely today top total totally touch trick trigger true trust twice ultimately
unclear unexpected unlikely unnecessary unusual update urgent useful value view visit wait walk warm
warn waste watch week weekend went whichever whoever wide willing win wise word workaround world
worse worst worthwhile write written wrong wrote year yesterday
"""
EVERYDAY = frozenset(terms(f"{_EVERYDAY} {_FEELINGS}")) - WEIGHTY

# Small talk seldom has one of these, and a claim about a business seldom lacks one.
_BUSINESS = """
account approve bank batch billing bug cancel card carrier certificate checkout claim contract
coupon courier cover credit customs data delivery deposit discontinue driver engineer exchange
express insurance invoice item label law legal licence license manufacturer member offer order
outage parcel password patch payment plan policy premium recall refund release repair replacement
restock return sale server shipping stock store subscription supplier system tax technician trial
upgrade voucher warehouse
"""
BUSINESS = frozenset(terms(_BUSINESS)) - EVERYDAY | WEIGHTY
