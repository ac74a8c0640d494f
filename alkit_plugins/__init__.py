"""alkit's built-in plugins, declared as any outside package would declare its own."""

from typing import Any

from alkit import hookimpl

_TARGETS = {
    "strategy": {
        "random": "strategies.random:Random",
        "entropy": "strategies.uncertainty:Entropy",
        "egl": "strategies.egl:ExpectedGradientLength",
        "dbal": "strategies.bayesian:DBAL",
        "coreset": "strategies.coreset:CoreSet",
        "dal": "strategies.dal:DAL",
        "margin": "strategies.uncertainty:Margin",
        "least_confidence": "strategies.uncertainty:LeastConfidence",
        "bald": "strategies.bayesian:BALD",
        "badge": "strategies.badge:Badge",
        "typiclust": "strategies.typiclust:TypiClust",
        "herding": "strategies.herding:Herding",
        "contrastive": "strategies.contrastive:Contrastive",
        "mix": "strategies.mix:Mix",
        "committee": "strategies.committee:Committee",
        "stochastic": "strategies.stochastic:Stochastic",
        "probcover": "strategies.probcover:ProbCover",
        "batchbald": "strategies.batchbald:BatchBALD",
        "anchoral": "strategies.anchoral:AnchorAL",
        "relevance": "strategies.relevance:Relevance",
        "auto": "strategies.auto:Auto",
    },
    "model": {
        "fusion": "models.linear.fusion:Fusion",
        "tuned": "models.tuned.model:Tuned",
        "tfidf": "models.linear.tfidf:Tfidf",
        "screener": "models.linear.screener:Screener",
        "transformer": "models.neural.transformer:Transformer",
        "distilbert": "models.neural.transformer:DistilBert",
        "roberta": "models.neural.transformer:Roberta",
        "hbm": "models.neural.hbm:HierarchicalBert",
        "han": "models.neural.han:HierarchicalAttention",
        "roberta_svm": "models.linear.svm:RobertaSvm",
        "fasttext_svm": "models.linear.svm:FastTextSvm",
    },
    "explainer": {
        "saliency": "explainers.saliency:Saliency",
        "contribution": "explainers.contribution:Contribution",
    },
    "stopping": {
        "stable": "stopping.stable:Stable",
        "target": "stopping.target:Target",
        "recall": "stopping.recall:Recall",
        "target_f1": "stopping.target_f1:TargetF1",
        "budget": "stopping.budget:Budget",
    },
    "metric": {
        "f1": "metrics.quality:F1",
        "accuracy": "metrics.quality:Accuracy",
        "auc": "metrics.quality:AUC",
        "diversity": "metrics.batch:Diversity",
        "representativeness": "metrics.batch:Representativeness",
        "label_entropy": "metrics.batch:LabelEntropy",
        "found": "metrics.screening:Found",
        "loss": "metrics.screening:Loss",
        "wss": "metrics.screening:WorkSaved",
        "recall_at": "metrics.screening:RecallAt",
        "rationales": "metrics.rationales:Rationales",
    },
    "labeler": {
        "chat": "labelers.chat:Chat",
    },
    "oracle": {
        "exact": "oracles.exact:Exact",
        "noisy": "oracles.noisy:Noisy",
    },
    "exporter": {
        "transformers": "exporters.transformers:Transformers",
        "onnx": "exporters.onnx:Onnx",
    },
    "dataset": {
        "demo": "datasets.demo:Demo",
        "file": "datasets.files:File",
        "trec6": "datasets.published:Trec6",
        "ag_news": "datasets.published:AgNews",
        "banking77": "datasets.published:Banking77",
        "hinglish_top": "datasets.published:HinglishTop",
        "tweeteval_emotion": "datasets.published:TweetEvalEmotion",
        "movie_review": "datasets.published:MovieReview",
        "multi_domain_sentiment": "datasets.published:MultiDomainSentiment",
        "blog_gender": "datasets.published:BlogGender",
        "bbc_politics_business": "datasets.published:BbcPoliticsBusiness",
        "sib200_hi": "datasets.published:Sib200Hindi",
        "thucnews_zh": "datasets.published:ThucNews",
        "screen_cohen_ace": "datasets.reviews:CohenAce",
        "screen_cohen_adhd": "datasets.reviews:CohenAdhd",
        "screen_kitchenham": "datasets.reviews:Kitchenham",
        "screen_nagtegaal": "datasets.reviews:Nagtegaal",
        "reuters_acq_earn": "datasets.archives:ReutersAcqEarn",
        "nlupp_banking": "datasets.published:NluppBanking",
        "goemotions": "datasets.published:GoEmotions",
        "reuters_topics": "datasets.archives:ReutersTopics",
        "newsgroups_mac_pc": "datasets.archives:NewsgroupsMacPc",
    },
}
# These came after the first release, when people's own plugins could already have the names.
_LATER = {
    "strategy": "anchoral batchbald committee probcover relevance stochastic",
    "model": "screener tuned",
    "stopping": "recall target_f1",
    "metric": "found loss recall_at wss",
    "dataset": "goemotions nlupp_banking reuters_topics screen_cohen_ace screen_cohen_adhd "
    "screen_kitchenham screen_nagtegaal sib200_hi thucnews_zh",
}


@hookimpl
def alkit_register(registry: Any) -> None:
    for kind, targets in _TARGETS.items():
        for name, target in targets.items():
            is_later = name in _LATER.get(kind, "").split()
            registry.add(kind, name, f"{__name__}.{target}", gives_way=is_later)
